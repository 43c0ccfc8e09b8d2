package kernel

// Go requires NEON of every arm64 processor.
func vectorPaths() []*Path { return []*Path{simdPath("neon", &neon)} }
