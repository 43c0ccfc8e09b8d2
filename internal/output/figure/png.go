package figure

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
)

// withResolution adds the chunk by which LaTeX and word processors know a PNG's size. Go's encoder leaves it out.
func withResolution(png []byte) []byte {
	const afterHeader, metresPerInch, inMetres = 33, 0.0254, 1
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(pngDPI/metresPerInch)))
	content := slices.Concat(perMetre, perMetre, []byte{inMetres})
	named := append([]byte("pHYs"), content...)
	length := binary.BigEndian.AppendUint32(nil, uint32(len(content)))
	sum := binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(named))
	return slices.Concat(png[:afterHeader], length, named, sum, png[afterHeader:])
}
