// Meshes, edits and files reach the scene, which keeps none of the caller's memory.
#include "check.h"

static World w;

// Shows some parts as /probe, with its origin at (45, 55) in the window.
static vkpick_node probe(const vkpick_part *parts, size_t count) {
	static vkpick_node node;
	vkpick_mesh mesh;
	if (node) OK(vkpick_node_remove(node));
	OK(vkpick_mesh_create(parts, count, &mesh));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "probe", .mesh = mesh, .transform = MOVE(45, 45, -5)), &node));
	OK(vkpick_release(mesh));
	return node;
}

static void interleaved_vertices_with_a_cutout(void) {
	struct { float uv[2], position[3], unused; } vertices[] = {{{0, 0}, {0, 0, 0}, 0}, {{1, 0}, {10, 0, 0}, 0}, {{0, 1}, {0, 10, 0}, 0}, {{1, 1}, {10, 10, 0}, 0}};
	uint16_t indices[] = {0, 1, 2, 2, 1, 3};
	uint8_t rgba[] = {255, 255, 255, 0, 0, 0, 0, 255};
	vkpick_cutout cutout;
	OK(vkpick_cutout_create(NEW(alpha, .texels = rgba + 3, .stride = 4, .width = 2, .height = 1, .cutoff = 0.5), &cutout));
	probe(NEW(part, .positions = vertices->position, .uvs = vertices->uv, .vertex_count = 4, .position_stride = sizeof *vertices,
		.uv_stride = sizeof *vertices, .indices = indices, .index_count = 6, .flags = VKPICK_PART_INDICES_16, .cutout = cutout), 1);
	OK(vkpick_release(cutout));
	FINDS(AT(47, 50), "");
	vkpick_hit hit = pick(w, AT(53, 50));
	CHECK(hit.flags & VKPICK_HIT_UV && NEAR(hit.uv[0], 0.85) && NEAR(hit.uv[1], 0.45));
}

static void shapes_and_materials(void) {
	vkpick_part parts[] = {
		*NEW(part, .shape = VKPICK_SHAPE_POINTS, .positions = square, .vertex_count = 1, .origin = {0, 30, 0}, .width = 9),
		*NEW(part, .shape = VKPICK_SHAPE_POLYGONS, .positions = square, .vertex_count = 4, .indices = (uint32_t[]){0, 2, 3, 1},
			.index_count = 4, .corners = (uint32_t[]){4}, .polygon_count = 1, .flags = VKPICK_PART_ONE_SIDED),
		*NEW(part, SQUARE, .origin = {0, -20, 0}, .flags = VKPICK_PART_TRANSLUCENT),
		*NEW(part, .positions = (float[]){0.1f, 0.1f, 0, 0.3f, 0.1f, 0, 0.1f, 0.3f, 0}, .vertex_count = 3, .origin = {20, 40, 0}),
	};
	probe(parts, COUNT(parts));
	CHECK(pick(w, AT(47, 25)).kind == VKPICK_KIND_POINT);
	FINDS(AT(50, 50), "");
	vkpick_hit hit = pick(w, AT(50, 50, .cull = VKPICK_CULL_NONE));
	CHECK(hit.part == 1 && hit.flags & VKPICK_HIT_BACK);
	FINDS(AT(50, 70), "/probe");
	FINDS(AT(50, 70, .flags = VKPICK_QUERY_SKIP_TRANSLUCENT), "");
	FINDS(AT(65, 15, .region = VKPICK_REGION_CIRCLE, .radius = 3), "");
	FINDS(AT(65, 15, .region = VKPICK_REGION_CIRCLE, .radius = 3, .flags = VKPICK_QUERY_SUBPIXEL), "/probe");
}

static void caps_and_circles(void) {
	probe(NEW(part, .positions = (float[]){0, 0, 0, 10, 0, 0, 0, 10, 0, 0, 0, -10}, .vertex_count = 4,
		.indices = (uint32_t[]){0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2}, .index_count = 12), 1);
	vkpick_hit hit = pick(w, AT(46, 53, .clip_planes = (double[]){0, 0, -1, -6}, .clip_plane_count = 1, .flags = VKPICK_QUERY_CAPS));
	CHECK(hit.kind == VKPICK_KIND_CAP && hit.flags & VKPICK_HIT_CUT);

	float rim[32][3] = {{0}};
	for (int i = 0; i < 32; i++) rim[i][0] = 8 * cos(i * atan(1) / 4), rim[i][1] = 8 * sin(i * atan(1) / 4);
	probe(NEW(part, .shape = VKPICK_SHAPE_POLYGONS, .positions = *rim, .vertex_count = 32, .corners = (uint32_t[]){32}, .polygon_count = 1), 1);
	hit = pick(w, AT(53, 55, .radius = 2, .target = VKPICK_TARGET_EDGE, .crease = 30));
	CHECK(fabs(hit.circle_radius - 8) < 1e-3 && fabs(hit.circle_centre[0] - 45) < 1e-3 && NEAR(fabs(hit.circle_axis[2]), 1));
}

static void isolation(void) {
	vkpick_set none, back;
	OK(vkpick_set_from_items(w.scene, NULL, 0, &none));
	OK(vkpick_set_from_items(w.scene, NEW(item, .path = "/back"), 1, &back));
	FINDS(AT(15, 50, .only_set = back), "/back");
	FINDS(AT(15, 50, .only_set = none), "");
	FINDS(AT(15, 50, .except_set = back, .min_distance = 6), "");
	OK(vkpick_scene_isolate(w.scene, back));
	FINDS(AT(15, 50), "/back");
	OK(vkpick_scene_isolate(w.scene, none));
	FINDS(AT(15, 50), "");
	probe(NEW(part, SQUARE), 1);
	FINDS(AT(50, 50), "/probe");
	OK(vkpick_scene_isolate(w.scene, 0));
	FINDS(AT(15, 50), "/front");
	OK(vkpick_release(none));
	OK(vkpick_release(back));
}

static void feature_ids(void) {
	const float two_apart[] = {0, 0, 0, 9, 0, 0, 0, 9, 0, 10, 0, 0, 19, 0, 0, 10, 9, 0};
	probe(NEW(part, .positions = two_apart, .vertex_count = 6, .feature_ids = (uint32_t[]){7, 7, 7, 9, 9, 9}, .feature_label = "houses"), 1);
	vkpick_hit hit = pick(w, AT(57, 53));
	CHECK(hit.flags & VKPICK_HIT_FEATURE_ID && hit.feature_id == 9 && SAME(hit.feature_label, "houses") && SAME(hit.path, "/probe"));
	hit = pick(w, AT(57, 53, .feature_label = "roads"));
	CHECK(!(hit.flags & VKPICK_HIT_FEATURE_ID) && SAME(hit.feature_label, ""));

	vkpick_result result;
	vkpick_item items[2] = {{.size = sizeof *items}};
	OK(vkpick_select(w.renderer, w.view, ALL(.flags = VKPICK_QUERY_BY_FEATURE_ID), &result));
	OK(vkpick_result_items(result, items, 2, NULL));
	CHECK(hits_in(result) == 2 && items[1].kind == VKPICK_KIND_FEATURE_ID && items[1].index == 9 && SAME(items[1].feature_label, "houses"));

	static uint8_t rgba[100][100][4];
	vkpick_set set;
	OK(vkpick_set_from_items(w.scene, &items[1], 1, &set));
	OK(vkpick_read_outlines(w.renderer, w.view, NULL, NEW(highlight, .set = set, .fill = {0, 0, 255, 255}), 1, **rgba, sizeof rgba));
	CHECK(rgba[53][57][2] == 255 && rgba[53][47][2] == 0);
	OK(vkpick_release(set));
	OK(vkpick_release(result));
}

static void arrays_are_copied(void) {
	float positions[12];
	uint32_t indices[6];
	double instances[16] = MOVE(0, 30, 0);
	memcpy(positions, square, sizeof positions);
	memcpy(indices, two_triangles, sizeof indices);
	vkpick_node node = probe(NEW(part, .positions = positions, .vertex_count = 4, .indices = indices, .index_count = 6), 1);
	OK(vkpick_node_set_instances(node, NEW(matrices, .doubles = instances, .count = 1)));
	memset(indices, 0, sizeof indices);
	memset(instances, 0, sizeof instances);
	for (int i = 0; i < 12; i += 3) positions[i] += 30;
	FINDS(AT(50, 20), "/probe#0");

	vkpick_mesh moved;
	OK(vkpick_mesh_with_positions(w.mesh, 0, positions, 4, 0, &moved));
	memset(positions, 0, sizeof positions);
	OK(vkpick_node_set_mesh(node, moved));
	FINDS(AT(80, 20), "/probe#0");
	OK(vkpick_node_set_instances(node, NEW(matrices, .count = 0)));
	FINDS(AT(80, 20), "");
	OK(vkpick_node_set_instances(node, NULL));
	FINDS(AT(83, 50), "/probe");
	OK(vkpick_node_set_mesh(node, 0));
	FINDS(AT(83, 50), "");
	OK(vkpick_release(moved));
}

// Sets a flag on a new node that stands behind /back, both ways, and wants a query to find it or not.
static void flag_decides(uint64_t flag, const vkpick_query *query, const char *with, const char *without) {
	vkpick_node node;
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "flagged", .mesh = w.mesh, .flags = flag, .transform = {3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 45, -9, 1}), &node));
	FINDS(query, with);
	OK(vkpick_node_set_flags(node, flag, 0));
	FINDS(query, without);
	OK(vkpick_node_set_flags(node, flag, 1));
	FINDS(query, with);
	OK(vkpick_node_remove(node));
}

static void edits(void) {
	flag_decides(VKPICK_NODE_HIDDEN, AT(30, 50), "", "/flagged");
	flag_decides(VKPICK_NODE_UNPICKABLE, AT(30, 50), "", "/flagged");
	flag_decides(VKPICK_NODE_OVERLAY, AT(15, 50), "/flagged", "/front");
	flag_decides(VKPICK_NODE_UNCLIPPED, AT(30, 50, .clip_planes = (double[]){-1, 0, 0, 0}, .clip_plane_count = 1), "/flagged", "");

	OK(vkpick_node_set_mask(w.front, 2));
	FINDS(AT(15, 50, .mask = 1), "/back");
	OK(vkpick_node_set_flags(w.front, VKPICK_NODE_BLOCKS, 1));
	FINDS(AT(15, 50, .mask = 1), "");
	OK(vkpick_node_set_name(w.front, "Tür/1"));
	OK(vkpick_node_set_key(w.front, UINT64_MAX));
	vkpick_hit hit = pick(w, AT(15, 50));
	CHECK(SAME(hit.path, "/Tür%2F1") && hit.key == UINT64_MAX);
	vkpick_node found;
	OK(vkpick_scene_lookup(w.scene, hit.path, &found));
	CHECK(found == w.front);

	OK(vkpick_node_set_instance(w.row, 1, (double[])MOVE(80, 10, -5)));
	FINDS(AT(85, 85), "/row#1");
	OK(vkpick_node_detach(w.group, w.right));
	FINDS(AT(75, 50), "");
	OK(vkpick_node_attach(w.scene, w.right));
	FINDS(AT(5, 50), "/right");
}

static void bulk_transforms(void) {
	struct { int id; float world[16]; } components[] = {{0, MOVE(0, 90, -5)}, {1, MOVE(20, 90, -5)}};
	const double doubles[2][16] = {MOVE(40, 90, -5), MOVE(60, 90, -5)};
	const vkpick_node nodes[] = {w.back, w.right};
	OK(vkpick_node_set_transforms(nodes, NEW(matrices, .floats = components->world, .stride = sizeof *components, .count = 2)));
	FINDS(AT(5, 5), "/back");
	FINDS(AT(25, 5), "/right");
	OK(vkpick_node_set_transforms(nodes, NEW(matrices, .doubles = *doubles, .count = 2)));
	FINDS(AT(65, 5), "/right");
}

static void files(void) {
	FILE *file = fopen("a model.obj", "w");
	CHECK(file && fputs("o tile\nv 0 0 -5\nv 10 0 -5\nv 0 10 -5\nf 1 2 3\nodd 1\n", file) >= 0 && fclose(file) == 0);
	const char *warnings;
	OK(vkpick_load(w.group, "a model.obj", NULL, &warnings));
	CHECK(strstr(warnings, "odd") && strchr(warnings, '\n'));
	FINDS(AT(72, 98), "/group/tile");
	FAILS(vkpick_load(w.scene, "missing.glb", NULL, &warnings), FAILED, "missing.glb");
	CHECK(SAME(warnings, ""));

	file = fopen("two.gltf", "w");
	CHECK(file && fputs("{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"a\"},{\"name\":\"b\"}],\"scenes\":[{\"nodes\":[0]},{\"nodes\":[1]}]}", file) >= 0 && fclose(file) == 0);
	vkpick_node node;
	OK(vkpick_load(w.scene, "two.gltf", NEW(load_options, .gltf_scene = "1"), NULL));
	OK(vkpick_scene_lookup(w.scene, "/b", &node));
	FAILS(vkpick_scene_lookup(w.scene, "/a", &node), INVALID, "no such path");
}

int main(void) {
	w = make_world();
	OK(vkpick_renderer_create(w.scene, NULL, &w.renderer));
	interleaved_vertices_with_a_cutout();
	shapes_and_materials();
	caps_and_circles();
	isolation();
	feature_ids();
	arrays_are_copied();
	edits();
	bulk_transforms();
	files();
	end_world(w);
}
