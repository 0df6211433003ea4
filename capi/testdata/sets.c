// Editing, reading and saving sets; features and sections; the points that a view sees.
#include "check.h"

static World w;

static size_t items_in(vkpick_set set) {
	size_t count;
	OK(vkpick_set_count(set, &count));
	return count;
}

static void editing(void) {
	vkpick_set objects, face, grown, toggled, shrunk;
	FAILS(vkpick_set_from_objects(w.scene, (int64_t[]){0, 6}, 2, &objects), INVALID, "objects[1]: the scene has no object 6");
	OK(vkpick_set_from_objects(w.scene, (int64_t[]){0, 4, 5}, 3, &objects));
	vkpick_item runs[2] = {{.size = sizeof *runs}};
	uint64_t lengths[2];
	size_t count;
	CHECK(vkpick_set_runs(objects, NULL, NULL, 0, &count) == VKPICK_OK && count == 2 && items_in(objects) == 3);
	OK(vkpick_set_runs(objects, runs, lengths, 2, &count));
	CHECK(runs[0].node == w.front && runs[0].key == 1 && lengths[0] == 1 && SAME(runs[1].path, "/row#1") && lengths[1] == 2);
	OK(vkpick_set_covers(objects, NEW(item, .path = "/row#2", .kind = VKPICK_KIND_FACE)));
	CHECK(vkpick_set_covers(objects, NEW(item, .node = w.back)) == VKPICK_MISS);
	double low[3], high[3];
	CHECK(vkpick_set_bounds(objects, low, high) == VKPICK_OK && NEAR(low[0], 10) && NEAR(high[0], 60));

	OK(vkpick_set_from_items(w.scene, NEW(item, .node = w.back, .kind = VKPICK_KIND_FACE), 1, &face));
	OK(vkpick_set_grow(face, &grown));
	OK(vkpick_set_shrink(face, &shrunk));
	OK(vkpick_set_combine(grown, VKPICK_COMBINE_TOGGLE, face, &toggled));
	CHECK(items_in(face) == 1 && items_in(grown) == 2 && items_in(shrunk) == 0);
	CHECK(vkpick_set_runs(toggled, runs, lengths, 2, &count) == VKPICK_OK && count == 1 && runs[0].index == 1 && lengths[0] == 1);
	CHECK(vkpick_set_bounds(shrunk, low, high) == VKPICK_MISS);
	FAILS(vkpick_set_combine(grown, 4, face, &(vkpick_set){0}), INVALID, "mode");
	RELEASE(objects, face, grown, toggled, shrunk);
}

static void saving(void) {
	vkpick_set set, loaded;
	const char *json, *missing;
	size_t length;
	OK(vkpick_set_from_objects(w.scene, (int64_t[]){2, 4}, 2, &set));
	CHECK(vkpick_set_save(set, &json, &length) == VKPICK_OK && length == strlen(json));

	World later = make_world();
	OK(vkpick_node_remove(later.group));
	OK(vkpick_set_load(later.scene, json, length, &missing, &loaded));
	CHECK(SAME(missing, "/group/right\n") && items_in(loaded) == 1);
	OK(vkpick_set_covers(loaded, NEW(item, .path = "/row#1")));
	FAILS(vkpick_set_combine(set, VKPICK_COMBINE_ADD, loaded, &(vkpick_set){0}), INVALID, "two scenes");
	FAILS(vkpick_set_load(later.scene, json, length / 2, NULL, &(vkpick_set){0}), INVALID, "loading a selection");
	RELEASE(set, loaded, later.scene, later.mesh, later.view);
}

static void seeing(void) {
	const double points[][3] = {{15, 50, -5}, {15, 50, -8}, {50, 50, -8}, {500, 50, -8}};
	uint8_t seen[] = {7, 7, 7, 7};
	OK(vkpick_world_sees(w.scene, w.view, NULL, *points, 4, seen));
	CHECK(memcmp(seen, (uint8_t[]){1, 0, 1, 0}, 4) == 0);
	CHECK(vkpick_world_sees(w.scene, w.view, NEW(query, .tolerance = 4), *points, 4, seen) == VKPICK_OK && seen[1] == 1);
}

// A block of 2 by 3 by 4.
static void add_block(void) {
	const float corners[] = {0, 0, 0, 2, 0, 0, 0, 3, 0, 2, 3, 0, 0, 0, -4, 2, 0, -4, 0, 3, -4, 2, 3, -4};
	const uint32_t sides[] = {0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3}, fours[] = {4, 4, 4, 4, 4, 4};
	vkpick_mesh mesh;
	OK(vkpick_mesh_create(NEW(part, .shape = VKPICK_SHAPE_POLYGONS, .positions = corners, .vertex_count = 8, .indices = sides, .index_count = 24, .corners = fours, .polygon_count = 6), 1, &mesh));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "block", .mesh = mesh, .transform = MOVE(0, 0, -1)), NULL));
	RELEASE(mesh);
}

static void features(void) {
	vkpick_hit hit = {.size = sizeof hit};
	vkpick_feature top;
	vkpick_measures m = {.size = sizeof m};
	vkpick_set all, beside, linked, loop;
	size_t count;
	OK(vkpick_world_pick(w.scene, 0, NEW(query, .region = VKPICK_REGION_RAY, .origin = {1, 1, 0}, .direction = {0, 0, -1}, .target = VKPICK_TARGET_FACE, .crease = 30), &hit));
	FAILS(vkpick_feature_create(w.scene, NEW(item, .path = hit.path, .kind = hit.kind), NULL, 0, &top), INVALID, "a query that has a crease");
	OK(vkpick_feature_create(w.scene, NEW(item, .path = hit.path, .kind = hit.kind, .index = hit.index, .crease = hit.crease), NULL, 0, &top));
	OK(vkpick_feature_measure(top, &m));
	CHECK(m.form == VKPICK_FORM_PLANE && NEAR(m.area, 6) && NEAR(m.axis[2], 1) && NEAR(m.centre[1], 1.5) && m.point_count == 6 && NEAR(m.points[17], -1));
	OK(vkpick_feature_neighbours(top, &beside));
	OK(vkpick_feature_linked(top, &linked));
	CHECK(vkpick_feature_loops(top, NULL, 0, &count) == VKPICK_OK && count == 1);
	OK(vkpick_feature_loops(top, &loop, 1, &count));
	OK(vkpick_set_from_features(w.scene, "/block", 30, NULL, 0, &all));
	CHECK(items_in(beside) == 4 && items_in(linked) == 6 && items_in(loop) == 4 && items_in(all) == 6 + 12 + 8);
	RELEASE(top, all, beside, linked, loop);

	vkpick_sections sections;
	vkpick_section cut = {.size = sizeof cut};
	OK(vkpick_sections_create(w.scene, "/", (double[]){1, 0, 0, -1}, 1, &sections));
	CHECK(vkpick_sections_read(sections, &cut, 1, &count) == VKPICK_OK && count == 1);
	CHECK(SAME(cut.path, "/block") && NEAR(cut.area, 12) && cut.outline_count == 1 && cut.triangle_count >= 2 && NEAR(cut.triangles[15], 1));
	CHECK(cut.point_counts[0] >= 5 && memcmp(cut.points, cut.points + 3 * (cut.point_counts[0] - 1), 3 * sizeof(double)) == 0);
	RELEASE(sections);
}

int main(void) {
	w = make_world();
	editing();
	saving();
	seeing();
	add_block();
	features();
	end_world(w);
}
