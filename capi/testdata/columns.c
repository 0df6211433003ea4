// Objects' numbers, and results as columns.
#include "check.h"

static World w;

static void numbers(void) {
	const char *paths[] = {"/front", "/back", "/group/right", "/row#0", "/row#1", "/row#2"};
	vkpick_item item = {.size = sizeof item};
	size_t count;
	int64_t number;
	OK(vkpick_scene_object_count(w.scene, &count));
	CHECK(count == COUNT(paths));
	for (size_t i = 0; i < count; i++) CHECK(vkpick_scene_object(w.scene, i, &item) == VKPICK_OK && SAME(item.path, paths[i]));
	CHECK(item.node == w.row && item.key == 4 && item.instance == 2 && item.flags == VKPICK_HIT_INSTANCE);
	CHECK(vkpick_scene_object(w.scene, -1, &item) == VKPICK_MISS && SAME(item.path, ""));
	CHECK(vkpick_node_object(w.row, &number) == VKPICK_OK && number == 3);
	CHECK(vkpick_node_object(w.group, &number) == VKPICK_MISS && number == -1);

	vkpick_hit hit = {.size = sizeof hit};
	OK(vkpick_world_pick(w.scene, w.view, AT(35, 85), &hit));
	OK(vkpick_scene_object(w.scene, 0, &item));
	CHECK(hit.object == 4 && hit.other_object == -1 && SAME(hit.path, "/row#1"));

	double low[3], high[3];
	OK(vkpick_scene_bounds(w.scene, low, high));
	CHECK(NEAR(low[0], 10) && NEAR(low[2], -8) && NEAR(high[0], 80) && NEAR(high[1], 55));
}

static void rays(void) {
	const double origins[][3] = {{0, 0, 0}, {12, 47, 0}, {0, 0, 0}, {38, 18, 0}, {0, 0, 0}};
	const double down[][3] = {{0, 0, -1}, {0, 0, -1}, {0, 0, -1}, {0, 0, -1}, {0, 0, -1}};
	vkpick_result result;
	OK(vkpick_world_select(w.scene, 0, NEW(query, .region = VKPICK_REGION_RAYS, .origins = *origins, .directions = *down, .ray_count = 5, .flags = VKPICK_QUERY_THROUGH), &result));
	OK(vkpick_node_remove(w.front)); // the result stays as it was

	int32_t objects[5], points[5], instances[5];
	int64_t faces[5], vertices[5][3];
	double distances[5], positions[5][3], normals[5][3], weights[5][3];
	vkpick_node nodes[5];
	const vkpick_columns *columns = NEW(columns, .objects = objects, .points = points, .instances = instances, .indices = faces, .nodes = nodes,
		.vertices = *vertices, .distances = distances, .positions = *positions, .normals = *normals, .barycentrics = *weights);
	size_t count;
	OK(vkpick_result_columns_by_point(result, 0, 5, columns, &count));
	CHECK(count == 2);
	for (int i = 0; i < 5; i += 2) CHECK(objects[i] == -1 && faces[i] == -1 && nodes[i] == 0 && distances[i] == INFINITY && weights[i][0] == 0);
	CHECK(objects[1] == 0 && nodes[1] == w.front && instances[1] == -1 && faces[1] == 0 && NEAR(distances[1], 5) && NEAR(weights[1][0], 0.6));
	CHECK(objects[3] == 4 && instances[3] == 1 && faces[3] == 1 && vertices[3][2] == 3 && NEAR(positions[3][0], 38) && NEAR(normals[3][2], 1));

	nodes[2] = 7;
	OK(vkpick_result_columns(result, 1, 5, columns, &count));
	CHECK(count == 2 && points[0] == 1 && nodes[0] == w.back && NEAR(distances[0], 8) && points[1] == 3 && nodes[2] == 7);
	OK(vkpick_result_columns(result, 9, 5, columns, &count));
	CHECK(count == 0);
	FAILS(vkpick_result_columns(result, 0, 5, NULL, NULL), INVALID, "columns is NULL");
	FAILS(vkpick_result_columns_by_point(result, -1, 5, columns, NULL), INVALID, "first");

	vkpick_result slice;
	vkpick_item item = {.size = sizeof item};
	OK(vkpick_result_slice(result, 2, 9, &slice));
	OK(vkpick_release(result));
	OK(vkpick_result_items(slice, &item, 1, NULL));
	CHECK(hits_in(slice) == 1 && SAME(item.path, "/row#1"));
	OK(vkpick_release(slice));
}

static void elements_a_range_at_a_time(void) {
	vkpick_result result;
	OK(vkpick_world_select(w.scene, 0, NEW(query, .region = VKPICK_REGION_SPHERE, .radius = 500, .flags = VKPICK_QUERY_BY_PRIMITIVE), &result));
	int32_t parts[3];
	int64_t faces[3];
	uint64_t keys[3];
	uint8_t kinds[3];
	vkpick_hit hits[10] = {{.size = sizeof *hits}};
	OK(vkpick_result_hits(result, hits, 10, NULL));
	size_t first = 0;
	for (size_t count = 1; count > 0; first += count) {
		OK(vkpick_result_columns(result, first, 3, NEW(columns, .parts = parts, .indices = faces, .keys = keys, .kinds = kinds), &count));
		for (size_t i = 0; i < count; i++)
			CHECK(parts[i] == 0 && kinds[i] == VKPICK_KIND_FACE && faces[i] == (int64_t)hits[first + i].index && keys[i] == hits[first + i].key);
	}
	CHECK(first == 10);
	OK(vkpick_release(result));
}

static void pairs(void) {
	vkpick_set a, b;
	vkpick_result result;
	OK(vkpick_set_from_items(w.scene, NEW(item, .node = w.back), 1, &a));
	OK(vkpick_set_from_items(w.scene, NEW(item, .node = w.right), 1, &b));
	OK(vkpick_world_select(w.scene, 0, NEW(query, .region = VKPICK_REGION_NEAREST_PAIR, .set_a = a, .set_b = b), &result));
	int32_t object, other;
	double position[3];
	uint8_t relation;
	OK(vkpick_result_columns(result, 0, 1, NEW(columns, .objects = &object, .other_objects = &other, .other_positions = position, .relations = &relation), NULL));
	CHECK(object == 1 && other == 2 && NEAR(position[0], 70) && relation == VKPICK_RELATION_APART);
	OK(vkpick_release(result));
	OK(vkpick_release(a));
	OK(vkpick_release(b));
}

static void wide_indices(void) {
	vkpick_mesh mesh;
	int64_t indices[] = {0, 1, 2};
	const vkpick_part *part = NEW(part, .positions = square, .vertex_count = 4, .indices = indices, .index_count = 3, .flags = VKPICK_PART_INDICES_64);
	OK(vkpick_mesh_create(part, 1, &mesh));
	OK(vkpick_release(mesh));
	indices[2] = -1;
	FAILS(vkpick_mesh_create(part, 1, &mesh), INVALID, "indices[2] is -1");
	indices[2] = (1LL << 32) + 2;
	FAILS(vkpick_mesh_create(part, 1, &mesh), INVALID, "indices[2] is 4294967298");
}

int main(void) {
	w = make_world();
	numbers();
	rays();
	elements_a_range_at_a_time();
	pairs();
	wide_indices();
	end_world(w);
}
