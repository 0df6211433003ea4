// Each field of a query reaches the renderer, and each field of a hit comes back.
#include "check.h"

static World w;

static vkpick_result run(const vkpick_query *query) {
	vkpick_result result;
	OK(vkpick_select(w.renderer, w.view, query, &result));
	return result;
}

static size_t found(const vkpick_query *query) {
	vkpick_result result = run(query);
	size_t count = hits_in(result);
	OK(vkpick_release(result));
	return count;
}

static void one_hit(void) {
	vkpick_hit hit = pick(w, AT(78, 46));
	CHECK(SAME(hit.path, "/group/right") && hit.node == w.right && hit.key == 3 && hit.flags == VKPICK_HIT_LOCATED);
	CHECK(hit.kind == VKPICK_KIND_FACE && hit.index == 1 && hit.vertices[0] == 2 && hit.vertices[1] == 1 && hit.vertices[2] == 3);
	CHECK(NEAR(hit.position[0], 78.5) && NEAR(hit.position[1], 53.5) && NEAR(hit.position[2], -5));
	CHECK(NEAR(hit.distance, 5) && NEAR(hit.normal[2], 1) && NEAR(hit.barycentric[2], 0.7));

	hit = pick(w, AT(55, 85));
	CHECK(SAME(hit.path, "/row#2") && hit.node == w.row && hit.instance == 2 && hit.flags & VKPICK_HIT_INSTANCE);
	hit = pick(w, AT(50, 50));
	CHECK(SAME(hit.path, "") && hit.node == 0 && hit.size == sizeof hit);
	hit = pick(w, AT(23, 50, .radius = 5));
	CHECK(SAME(hit.path, "/front") && hit.offset > 2 && hit.offset < 5);
}

static void options(void) {
	FINDS(AT(15, 50, .min_distance = 6), "/back");
	FINDS(AT(15, 50, .max_distance = 4), "");
	FINDS(AT(15, 50, .clip_planes = (double[]){0, 0, -1, -6}, .clip_plane_count = 1), "/back");
	CHECK(pick(w, AT(10, 50, .radius = 2, .target = VKPICK_TARGET_EDGE)).kind == VKPICK_KIND_EDGE);
	CHECK(pick(w, AT(12, 47, .radius = 5, .target = VKPICK_TARGET_ANY, .rank = VKPICK_RANK_SNAP)).kind == VKPICK_KIND_VERTEX);
	vkpick_hit hit = pick(w, AT(18, 46, .target = VKPICK_TARGET_FACE, .crease = 30));
	CHECK(hit.crease == 30 && hit.index == 0);
}

static void snaps(void) {
	vkpick_hit hit = pick(w, AT(71, 51, .radius = 3, .snaps = {VKPICK_SNAP_CORNER, VKPICK_SNAP_MIDPOINT}));
	CHECK(hit.snap == VKPICK_SNAP_MIDPOINT && NEAR(hit.position[0], 70) && NEAR(hit.position[1], 50));
	hit = pick(w, AT(70, 48, .radius = 2, .snaps = {VKPICK_SNAP_PERPENDICULAR}, .snap_from = {0, 52.25, -5}));
	CHECK(hit.snap == VKPICK_SNAP_PERPENDICULAR && NEAR(hit.position[1], 52.25));
}

static void regions(void) {
	CHECK(found(ALL()) == 5);
	CHECK(found(ALL(.flags = VKPICK_QUERY_THROUGH)) == 6);
	CHECK(found(ALL(.flags = VKPICK_QUERY_BY_PRIMITIVE)) == 10);
	CHECK(found(NEW(query, .region = VKPICK_REGION_RECT, .x = 5, .y = 70, .x1 = 35, .y1 = 99)) == 2);
	CHECK(found(NEW(query, .region = VKPICK_REGION_RECT, .x = 5, .y = 70, .x1 = 35, .y1 = 99, .flags = VKPICK_QUERY_WINDOW)) == 1);
	CHECK(found(AT(25, 85, .region = VKPICK_REGION_CIRCLE, .radius = 8)) == 2);
	CHECK(found(NEW(query, .region = VKPICK_REGION_LASSO, .points = (double[]){60, 40, 90, 40, 75, 70}, .point_count = 3)) == 1);
	CHECK(found(NEW(query, .region = VKPICK_REGION_STROKE, .points = (double[]){25, 99, 25, 85}, .point_count = 2, .radius = 8)) == 2);
	static uint8_t mask[100][128] = {[85] = {[15] = 1, [35] = 255, [110] = 1}};
	CHECK(found(NEW(query, .region = VKPICK_REGION_BITMAP, .bitmap = mask[0], .bitmap_width = 100, .bitmap_height = 100, .bitmap_stride = 128)) == 2);

	vkpick_hit hit = pick(w, ALL());
	CHECK(hit.kind == VKPICK_KIND_OBJECT && hit.pixels == 100 && !(hit.flags & VKPICK_HIT_LOCATED));
	CHECK(pick(w, ALL(.flags = VKPICK_QUERY_LOCATE)).flags & VKPICK_HIT_LOCATED);

	size_t count;
	int32_t truncated;
	vkpick_result result = run(ALL(.limit = 2));
	OK(vkpick_result_count(result, &count, &truncated));
	CHECK(count == 2 && truncated == 1);
	OK(vkpick_release(result));
}

static void in_bulk(void) {
	vkpick_result result = run(NEW(query, .region = VKPICK_REGION_BATCH, .points = (double[]){15, 50, 50, 50, 35, 85, 75, 50}, .point_count = 4));
	vkpick_hit hits[4] = {{.size = sizeof *hits}};
	size_t count;
	OK(vkpick_result_hits(result, hits, 2, &count));
	CHECK(count == 2 && hits[2].size == 0);
	OK(vkpick_result_hits(result, hits, 4, &count));
	FINDS(AT(55, 85), "/row#2"); // which leaves the result's paths alone
	CHECK(count == 3 && SAME(hits[0].path, "/front") && SAME(hits[1].path, "/row#1") && SAME(hits[2].path, "/group/right"));
	CHECK(hits[1].point == 2 && hits[2].key == 3 && NEAR(hits[2].position[0], 75.5) && hits[2].size == sizeof *hits);
	OK(vkpick_result_hits(result, NULL, 0, &count));
	CHECK(count == 0);
	OK(vkpick_release(result));
}

static void items_are_those_of_hits(uint32_t flags, size_t wanted) {
	vkpick_result result = run(ALL(.flags = flags));
	vkpick_hit hits[16] = {{.size = sizeof *hits}};
	vkpick_item items[16] = {{.size = sizeof *items}};
	size_t count;
	OK(vkpick_result_items(result, items, 3, &count));
	CHECK(count == 3 && items[3].size == 0);
	OK(vkpick_result_hits(result, hits, 16, NULL));
	OK(vkpick_result_items(result, items, 16, &count));
	CHECK(count == wanted);
	for (size_t i = 0; i < count; i++) {
		CHECK(SAME(items[i].path, hits[i].path) && items[i].node == hits[i].node && items[i].key == hits[i].key);
		CHECK(items[i].kind == hits[i].kind && items[i].index == hits[i].index && items[i].instance == hits[i].instance);
	}
	OK(vkpick_release(result));
}

static void without_blocking(void) {
	vkpick_result polled, awaited, dropped;
	OK(vkpick_submit(w.renderer, w.view, ALL(), &polled));
	OK(vkpick_submit(w.renderer, w.view, AT(15, 50), &awaited));
	OK(vkpick_submit(w.renderer, w.view, ALL(), &dropped));
	OK(vkpick_release(dropped));
	OK(vkpick_result_wait(awaited, INFINITY));
	while (vkpick_result_wait(polled, 0) == VKPICK_PENDING) {}
	CHECK(hits_in(polled) == 5 && hits_in(awaited) == 1);
	OK(vkpick_release(polled));
	OK(vkpick_release(awaited));
}

static void views(void) {
	double origin[3], direction[3], window[2];
	OK(vkpick_view_ray(w.view, 20, 30, origin, direction));
	CHECK(NEAR(origin[0], 20) && NEAR(origin[1], 70) && NEAR(direction[2], -1));

	vkpick_view view;
	const vkpick_viewport *right_half = NEW(viewport, .x = 200, .y = 20, .width = 200, .height = 100, .scale = 2);
	OK(vkpick_view_from_camera(NEW(camera, .eye = {1, 2, 13}, .target = {1, 2, 3}, .up = {1, 0, 0}, .fov_y = 90), right_half, &view));
	OK(vkpick_view_project(view, (double[]){6, 2, 3}, window));
	CHECK(NEAR(window[0], 150) && NEAR(window[1], 22.5));
	CHECK(vkpick_view_project(view, (double[]){1, 2, 20}, window) == VKPICK_MISS);
	OK(vkpick_release(view));

	World other = w; // sees only from 6 to 9 units away
	OK(vkpick_view_from_camera(NEW(camera, .eye = {15, 50, 0}, .target = {15, 50, -1}, .ortho = 100, .near_plane = 6, .far_plane = 9), right_half, &other.view));
	CHECK(SAME(pick(other, AT(150, 35)).path, "/back"));
	OK(vkpick_release(other.view));
}

static void outlines(void) {
	static uint8_t rgba[100][100][4];
	vkpick_set sets[3];
	vkpick_item items[] = {
		*NEW(item, .path = "/back"), *NEW(item, .node = w.row, .flags = VKPICK_HIT_INSTANCE, .instance = 1),
		*NEW(item, .node = w.right, .kind = VKPICK_KIND_FACE, .index = 1),
	};
	vkpick_result result = run(AT(55, 85, .region = VKPICK_REGION_CIRCLE, .radius = 2));
	OK(vkpick_set_from_items(w.scene, items, 3, &sets[0]));
	OK(vkpick_set_from_result(result, &sets[1]));
	OK(vkpick_set_from_items(w.scene, NULL, 0, &sets[2]));
	OK(vkpick_release(result));
	vkpick_highlight highlights[] = {
		*NEW(highlight, .set = sets[0], .fill = {0, 255, 0, 255}), *NEW(highlight, .set = sets[1], .outline = {255, 0, 0, 255}, .width = 2),
		*NEW(highlight, .set = sets[2]),
	};
	OK(vkpick_read_outlines(w.renderer, w.view, NULL, highlights, 3, **rgba, sizeof rgba));
	CHECK(rgba[85][35][1] == 255 && rgba[85][15][3] == 0 && rgba[46][78][1] == 255 && rgba[53][71][3] == 0);
	CHECK(rgba[85][49][0] > 127 && rgba[85][55][3] == 0 && rgba[50][15][3] == 0);

	OK(vkpick_read_outlines(w.renderer, w.view, NEW(query, .min_distance = 6), highlights, 1, **rgba, sizeof rgba));
	CHECK(rgba[50][15][1] == 255 && rgba[85][35][3] == 0);
	highlights[0].hidden = 0.5;
	OK(vkpick_read_outlines(w.renderer, w.view, NULL, highlights, 1, **rgba, sizeof rgba));
	CHECK(abs(rgba[50][15][3] - 128) <= 1);
	for (int i = 0; i < 3; i++) OK(vkpick_release(sets[i]));
}

int main(void) {
	w = make_world();
	OK(vkpick_renderer_create(w.scene, NEW(renderer_options, .max_device_memory = 64 << 20), &w.renderer));
	OK(vkpick_renderer_prepare(w.renderer));
	one_hit();
	options();
	snaps();
	regions();
	in_bulk();
	items_are_those_of_hits(0, 5);
	items_are_those_of_hits(VKPICK_QUERY_BY_PRIMITIVE, 10);
	without_blocking();
	views();
	outlines();
	end_world(w);
}
