package gpu

// ForgetCoherence makes d treat all memory as needing invalidation, on atoms of that size.
func (d *Device) ForgetCoherence(atom uint64) {
	d.memory.atom = atom
	for i := range d.memory.properties.MemoryTypes {
		d.memory.properties.MemoryTypes[i].PropertyFlags &^= coherent
	}
}
