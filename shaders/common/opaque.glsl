// Hides from the compiler that a value is uniform, as a dispatch has one layer of workgroups.
// Lavapipe may compile a shader that branches on a uniform again for every dispatch.
uint nonUniform(uint value) { return value | gl_WorkGroupID.z; }
