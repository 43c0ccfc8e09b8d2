package main

import "fmt"

func (k kernel) vector(i int) string { return fmt.Sprint(k.register, i) }

func (k kernel) sum(row, col int) string { return k.vector(row*k.width + col) }

// spare numbers the registers after the sums: a row of B, then one value of A.
func (k kernel) spare(i int) string { return k.vector(k.height*k.width + i) }

func (k kernel) masked(col int) bool { return k.double && col == k.width-1 }

func (k kernel) load(base string, col int, to string) {
	switch address := fmt.Sprintf("%d(%s)", col*k.bytes, base); {
	case !k.masked(col):
		k.line("VMOVUPD %s, %s", address, to)
	case k.register == "Z":
		k.line("VMOVUPD.Z %s, K1, %s", address, to)
	default:
		k.line("VMASKMOVPD %s, Y15, %s", address, to)
	}
}

func (k kernel) store(from string, col int, whole bool) {
	switch address := fmt.Sprintf("%d(SI)", col*k.bytes); {
	case whole || !k.masked(col):
		k.line("VMOVUPD %s, %s", from, address)
	case k.register == "Z":
		k.line("VMOVUPD %s, K1, %s", from, address)
	default:
		k.line("VMASKMOVPD %s, Y15, %s", from, address)
	}
}

func (k kernel) writeAMD64() {
	fmt.Fprintf(k.out, "\nTEXT ·%s(SB), NOSPLIT, $0-144\n", k.symbol())
	k.line("LOAD_ARGUMENTS")
	if k.double && k.register == "Z" {
		k.line("MOVQ t_laneBits+104(FP), CX\n\tKMOVW CX, K1")
	} else if k.double {
		k.line("LEAQ t_laneWords+112(FP), CX\n\tVMOVUPD (CX), Y15")
	}
	k.out.WriteString("tile:\n")
	for i := range k.height * k.width {
		k.line("%s %[2]s, %[2]s, %[2]s", map[string]string{"Z": "VPXORD", "Y": "VPXOR"}[k.register], k.vector(i))
	}
	k.line("FIRST_STEP")
	k.out.WriteString("step:\n")
	k.step()
	k.line("NEXT_STEP(step)")
	if k.double && k.register == "Y" { // AMD's masked stores are slow
		k.line("CMPQ t_laneBits+104(FP), $15\n\tJNE partial")
		k.finish(true)
		k.out.WriteString("\tJMP next\npartial:\n")
	}
	k.finish(false)
	k.out.WriteString("next:\n")
	k.line("NEXT_TILE(tile)")
	k.line("VZEROUPPER")
	k.line("RET")
}

// step adds one column of A times one row of B.
func (k kernel) step() {
	if k.height == 1 && !k.double { // too wide to hold the row of B, and it is used once
		k.line("VBROADCASTSS (SI), %s", k.spare(0))
		for col := range k.width {
			k.line("VFMADD231PS %d(DI), %s, %s", col*k.bytes, k.spare(0), k.sum(0, col))
		}
		return
	}
	for col := range k.width {
		k.load("DI", col, k.spare(col))
	}
	for row, offset := range []string{"", "(R8*1)", "(R8*2)", "(R9*1)", "(R8*4)", "(R10*1)"}[:k.height] {
		k.line("VBROADCASTS%s (SI)%s, %s", k.precision(), offset, k.spare(k.width))
		for col := range k.width {
			k.line("VFMADD231P%s %s, %s, %s", k.precision(), k.spare(col), k.spare(k.width), k.sum(row, col))
		}
	}
}

func (k kernel) finish(whole bool) {
	k.line("MOVQ DX, SI")
	if k.double {
		k.line("VBROADCASTSD t_sign+96(FP), %s", k.spare(1))
	}
	for row := range k.height {
		for col := range k.width {
			if k.double {
				k.load("SI", col, k.spare(0))
				k.line("VFMADD213PD %s, %s, %s", k.spare(0), k.spare(1), k.sum(row, col))
			}
			k.store(k.sum(row, col), col, whole)
		}
		k.line("ADDQ t_cRow+48(FP), SI")
	}
}
