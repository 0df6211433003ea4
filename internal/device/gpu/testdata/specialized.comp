#version 450

layout(local_size_x = 1) in;
layout(constant_id = 0) const uint scale = 0;
layout(constant_id = 1) const uint bias = 0;
layout(push_constant) uniform Push { uint value; };
layout(binding = 0) writeonly buffer Answer { uint answer; };

void main() { answer = value * scale + bias; }
