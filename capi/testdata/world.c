// Rays, volumes and nearest points, where there is no Vulkan driver.
#include "check.h"

static World w;
static vkpick_hit hits[8] = {{.size = sizeof *hits}};

#define IN(shape, ...) NEW(query, .region = VKPICK_REGION_##shape, __VA_ARGS__)
#define DOWN_FROM(x, ...) IN(RAY, .direction = {0, 0, -2}, .origin = {x, 51, 0}, __VA_ARGS__)

static size_t select_hits(const vkpick_query *query, vkpick_code code) {
	vkpick_result result;
	size_t count;
	CHECK(vkpick_world_select(w.scene, 0, query, &result) == code);
	OK(vkpick_result_hits(result, hits, COUNT(hits), &count));
	OK(vkpick_release(result));
	return count;
}

static void clicks(void) {
	OK(vkpick_world_pick(w.scene, w.view, NEW(query, .x = 12, .y = 49), hits));
	CHECK(hits->node == w.front && NEAR(hits->position[0], 12.5) && NEAR(hits->position[1], 50.5));
}

static void rays(void) {
	OK(vkpick_world_pick(w.scene, 0, DOWN_FROM(12, ), hits));
	CHECK(SAME(hits->path, "/front") && hits->node == w.front && NEAR(hits->distance, 5) && NEAR(hits->position[1], 51));
	CHECK(vkpick_world_pick(w.scene, 0, DOWN_FROM(50, ), hits) == VKPICK_MISS && SAME(hits->path, ""));
	OK(vkpick_world_pick(w.scene, 0, DOWN_FROM(69, .target = VKPICK_TARGET_EDGE, .radius = 1.5), hits));
	CHECK(hits->node == w.right && NEAR(hits->offset, 1));
	CHECK(select_hits(DOWN_FROM(12, .flags = VKPICK_QUERY_THROUGH), VKPICK_OK) == 2 && hits[1].key == 2);
	CHECK(select_hits(DOWN_FROM(12, .flags = VKPICK_QUERY_ANY), VKPICK_OK) == 1);

	const double origins[] = {50, 50, 0, 72, 50, 0, 32, 12, -9}, directions[] = {0, 0, -1, 0, 0, -1, 0, 0, 1};
	CHECK(select_hits(IN(RAYS, .origins = origins, .directions = directions, .ray_count = 3), VKPICK_OK) == 2);
	CHECK(hits[0].point == 1 && hits[0].key == 3 && hits[1].point == 2 && hits[1].instance == 1 && hits[1].flags & VKPICK_HIT_BACK);
	const double ranges[] = {0, 99, 0, 1, 0, 99}, stopped[9] = {0, 0, -1, 0, 0, -1};
	CHECK(select_hits(IN(RAYS, .origins = origins, .directions = directions, .ranges = ranges, .ray_count = 3), VKPICK_OK) == 1 && hits->point == 2);
	CHECK(select_hits(IN(RAYS, .origins = origins, .directions = stopped, .ray_count = 3), VKPICK_OK) == 1 && hits->point == 1);
	CHECK(select_hits(IN(NEAREST_EACH, .origins = origins, .ray_count = 3), VKPICK_OK) == 3 && hits[1].point == 1 && hits[1].key == 3);
}

static void volumes(void) {
	OK(vkpick_world_pick(w.scene, 0, IN(NEAREST, .origin = {83, 50, -1}), hits));
	CHECK(hits->node == w.right && NEAR(hits->distance, 5));
	CHECK(select_hits(IN(SPHERE, .origin = {25, 15, -5}, .radius = 6), VKPICK_OK) == 2);
	CHECK(select_hits(IN(BOX, .box_min = {0, 40, -9}, .box_max = {30, 60, -6}), VKPICK_OK) == 1 && hits->node == w.back);
	CHECK(select_hits(IN(BOX, .box_min = {0, 40, -9}, .box_max = {30, 60, -6}, .box_transform = (double[])MOVE(60, 0, 3)), VKPICK_OK) == 1);
	CHECK(hits->node == w.right);
	CHECK(select_hits(IN(CONVEX, .planes = (double[]){1, 0, 0, -25, 0, -1, 0, 30}, .plane_count = 2), VKPICK_OK) == 2);
}

static void pairs(void) {
	vkpick_set front, all;
	OK(vkpick_set_from_items(w.scene, NEW(item, .path = "/front"), 1, &front));
	OK(vkpick_set_from_items(w.scene, NEW(item, .path = "/"), 1, &all));
	OK(vkpick_world_pick(w.scene, 0, IN(NEAREST_PAIR, .set_a = front, .set_b = all, .tolerance = 0.1), hits));
	CHECK(SAME(hits->path, "/front") && SAME(hits->other_path, "/back") && hits->other_node == w.back && hits->other_key == 2);
	CHECK(hits->relation == VKPICK_RELATION_APART && NEAR(hits->position[2] - hits->other_position[2], hits->distance));
	CHECK(select_hits(IN(PAIRS, .set_a = front, .set_b = all), VKPICK_OK) == 0);
	CHECK(select_hits(IN(PAIRS, .set_a = front, .set_b = all, .radius = 100), VKPICK_OK) > 1 && hits[1].distance > hits[0].distance);
	FAILS(vkpick_world_pick(w.scene, 0, IN(PAIRS, .set_a = front), hits), HANDLE, "set");
	OK(vkpick_release(front));
	OK(vkpick_release(all));
}

// A view with 2 pixels to a unit halves what is screen-sized. A node that faces the eye loses its turn.
static void placed_by_a_view(uint64_t flag, const double *transform, double x, vkpick_code without, vkpick_code with) {
	vkpick_view view;
	vkpick_node node;
	OK(vkpick_view_from_matrices(identity, projection, VKPICK_CONVENTION_OPENGL, NEW(viewport, .width = 200, .height = 200), &view));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .mesh = w.mesh, .flags = flag), &node));
	OK(vkpick_node_set_transforms(&node, NEW(matrices, .doubles = transform, .count = 1)));
	CHECK(vkpick_world_pick(w.scene, 0, DOWN_FROM(x, ), hits) == without && vkpick_world_pick(w.scene, view, DOWN_FROM(x, ), hits) == with);
	OK(vkpick_node_set_flags(node, flag, 0));
	CHECK(vkpick_world_pick(w.scene, view, DOWN_FROM(x, ), hits) == without);
	OK(vkpick_node_remove(node));
	OK(vkpick_release(view));
}

static void groups(void) {
	vkpick_node leaf, group, found[2];
	const char *name;
	size_t count;
	CHECK(vkpick_node_group(w.right, &group, &name) == VKPICK_MISS && group == 0 && SAME(name, ""));
	OK(vkpick_node_set_identity(w.group, "door"));
	OK(vkpick_node_add(w.group, NEW(node_spec, .mesh = w.mesh, .transform = MOVE(0, 45, -7)), &leaf));
	OK(vkpick_node_group(leaf, &group, &name));
	CHECK(group == w.group && SAME(name, "door"));
	CHECK(select_hits(DOWN_FROM(72, .flags = VKPICK_QUERY_THROUGH | VKPICK_QUERY_BY_GROUP), VKPICK_OK) == 1);
	CHECK(hits->node == w.group && hits->kind == VKPICK_KIND_OBJECT && hits->member == w.right);
	OK(vkpick_node_add(w.scene, NEW(node_spec, .identity = "door"), &group));
	OK(vkpick_scene_find_groups(w.scene, "door", found, COUNT(found), &count));
	CHECK(count == 2 && found[0] == w.group && found[1] == group);
	OK(vkpick_node_remove(leaf));
}

static void a_part_in_a_buffer_is_unseen(void) {
	vkpick_mesh mesh;
	OK(vkpick_mesh_create(NEW(part, .buffer = 1, .vertex_count = 3, .buffer_min = {0, 0, -2}, .buffer_max = {60, 60, -1}), 1, &mesh));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .mesh = mesh), NULL));
	OK(vkpick_release(mesh));
	CHECK(vkpick_world_pick(w.scene, 0, DOWN_FROM(12, ), hits) == VKPICK_UNSEEN && SAME(hits->path, "/front"));
	CHECK(vkpick_world_pick(w.scene, 0, DOWN_FROM(50, ), hits) == VKPICK_UNSEEN && SAME(hits->path, ""));
	CHECK(select_hits(DOWN_FROM(12, ), VKPICK_UNSEEN) == 1);
}

static void faults(void) {
	vkpick_result result;
	FAILS(vkpick_renderer_create(w.scene, NULL, &w.renderer), NO_DRIVER, "driver");
	FAILS(vkpick_world_pick(w.scene, 0, AT(15, 50), hits), INVALID, "needs a view");
	FAILS(vkpick_world_pick(w.scene, w.mesh, DOWN_FROM(12, ), hits), HANDLE, "a view is needed");
	FAILS(vkpick_world_pick(w.scene, 0, DOWN_FROM(NAN, ), hits), INVALID, "NaN");
	FAILS(vkpick_world_pick(w.scene, 0, DOWN_FROM(12, .flags = VKPICK_QUERY_ANY | VKPICK_QUERY_THROUGH), hits), INVALID, "VKPICK_QUERY_ANY asks for one hit, and conflicts with VKPICK_QUERY_THROUGH");
	FAILS(vkpick_world_select(w.scene, 0, IN(RAYS, .origins = identity, .ray_count = 1), &result), INVALID, "directions is NULL");
	FAILS(vkpick_world_select(w.scene, 0, IN(RAYS, .origins = identity, .directions = identity, .ray_count = INT32_MAX), &result), INVALID, "1048576");
	FAILS(vkpick_world_select(w.scene, 0, IN(CONVEX, .planes = identity, .plane_count = INT32_MAX), &result), INVALID, "256");
}

static void single_paths_and_undo(void) {
	static const float row[3][16] = {MOVE(10, 10, -5), MOVE(30, 10, -6), MOVE(50, 10, -5)};
	OK(vkpick_scene_set_hidden(w.scene, "/row#0", 1));
	OK(vkpick_scene_set_key(w.scene, "/row#1", 77));
	OK(vkpick_scene_set_mask(w.scene, "/row#2", 2));
	OK(vkpick_node_move_instances(w.row, NEW(matrices, .floats = *row, .count = 3)));
	OK(vkpick_node_withdraw(w.row));
	CHECK(!cast_down(w.scene, 35, 15).node);
	OK(vkpick_node_restore(w.row));
	CHECK(!cast_down(w.scene, 15, 15).node && cast_down(w.scene, 55, 15).key == 4);
	CHECK(cast_down(w.scene, 35, 15).key == 77 && NEAR(cast_down(w.scene, 35, 15).distance, 6));
	CHECK(vkpick_world_pick(w.scene, w.view, AT(55, 85, .mask = 1), hits) == VKPICK_MISS);
	OK(vkpick_world_pick(w.scene, w.view, AT(55, 85, .mask = 2), hits));

	vkpick_node child;
	size_t count;
	CHECK(vkpick_node_children(w.group, &child, 1, &count) == VKPICK_OK && count == 1 && child == w.right);
}

int main(void) {
	w = make_world();
	clicks();
	rays();
	volumes();
	pairs();
	placed_by_a_view(VKPICK_NODE_SCREEN_SIZED, (double[])MOVE(40, 50, -5), 48, VKPICK_OK, VKPICK_MISS);
	placed_by_a_view(VKPICK_NODE_FACES_EYE, (double[]){0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 40, 50, -5, 1}, 48, VKPICK_MISS, VKPICK_OK);
	groups();
	faults();
	single_paths_and_undo();
	a_part_in_a_buffer_is_unseen();
	end_world(w);
}
