// A query's working memory, in words, pairs and fours, for writing.

layout(set = 0, binding = 1, std430) buffer Work { uint work[]; };
layout(set = 0, binding = 1, std430) buffer Work2 { uvec2 work2[]; };
layout(set = 0, binding = 1, std430) buffer Work4 { uvec4 work4[]; };
