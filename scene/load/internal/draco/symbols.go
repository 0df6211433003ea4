package draco

// readSymbols reads count groups of width unsigned numbers.
func (d *decoder) readSymbols(count, width int) ([]int32, error) {
	const tagged, direct, maxAlphabetBits = 0, 1, 18
	if err := d.spend(count, 4*width); err != nil || count == 0 {
		return nil, err
	}
	out := make([]int32, count*width)
	switch d.byte() {
	case tagged:
		return out, d.readTagged(out, width)
	case direct:
		return out, d.readRANS(out, d.bounded(uint64(d.byte()), maxAlphabetBits))
	}
	return nil, errDamaged
}

// readTagged reads numbers as plain bits, after an entropy-coded length for each group.
func (d *decoder) readTagged(out []int32, width int) error {
	const lengthBits = 5
	// The lengths wait at the end of out, where each is used before it is overwritten.
	lengths := out[len(out)-len(out)/width:]
	if err := d.readRANS(lengths, lengthBits); err != nil {
		return err
	}
	r := bitReader{data: d.rest}
	for i, length := range lengths {
		if length > 32 {
			return errDamaged
		}
		for c := range width {
			out[i*width+c] = int32(r.read(uint32(length)))
		}
	}
	d.skip(&r)
	return nil
}
