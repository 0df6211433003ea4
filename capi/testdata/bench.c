// The C side of BenchmarkCalls. For each line "NAME COUNT" it makes so many calls, and prints the nanoseconds.
#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "check.h"

static World w;
static vkpick_hit hit = {.size = sizeof hit};

static void view(void) { OK(vkpick_release(make_view())); }
static void move(void) { OK(vkpick_node_set_transforms(&w.back, NEW(matrices, .doubles = (double[])MOVE(10, 45, -8), .count = 1))); }
static void hover(void) { OK(vkpick_pick(w.renderer, w.view, AT(75, 50, .flags = VKPICK_QUERY_REUSE), &hit)); }
static void ray(void) { OK(vkpick_world_pick(w.scene, 0, NEW(query, .region = VKPICK_REGION_RAY, .origin = {76, 50, 0}, .direction = {0, 0, -1}), &hit)); }
static void aperture(void) { OK(vkpick_pick(w.renderer, w.view, AT(75, 50, .radius = 4, .rank = VKPICK_RANK_DEPTH), &hit)); }

static void result(void) {
	vkpick_result result;
	OK(vkpick_select(w.renderer, w.view, AT(75, 50, .flags = VKPICK_QUERY_REUSE), &result));
	OK(vkpick_result_hits(result, &hit, 1, NULL));
	OK(vkpick_release(result));
}

// The large cases: a strip of a million triangles, a batch of rays at it, and a scene of many nodes.
enum { FACES = 1000000, RAYS = 200000, NODES = 100000, RANGE = 65536 };
static vkpick_scene strip, crowd;
static vkpick_result all_faces;
static vkpick_node nodes[NODES];
static double origins[RAYS][3], directions[RAYS][3], doubles[NODES][16];
static float floats[NODES][16];

static void make_large_cases(void) {
	static float corners[FACES + 2][3];
	static uint32_t indices[FACES][3];
	for (int i = 0; i < FACES + 2; i++) corners[i][0] = i / 2, corners[i][1] = i % 2;
	for (int i = 0; i < 3 * FACES; i++) indices[i / 3][i % 3] = i / 3 + i % 3;
	for (int i = 0; i < RAYS; i++) origins[i][0] = 2 * i + 0.3, origins[i][1] = 0.4, origins[i][2] = 1, directions[i][2] = -1;
	vkpick_mesh mesh;
	OK(vkpick_mesh_create(NEW(part, .positions = *corners, .vertex_count = FACES + 2, .indices = indices, .index_count = 3 * FACES), 1, &mesh));
	OK(vkpick_scene_create(&strip));
	OK(vkpick_node_add(strip, NEW(node_spec, .mesh = mesh), NULL));
	OK(vkpick_world_select(strip, 0, NEW(query, .region = VKPICK_REGION_SPHERE, .radius = FACES, .flags = VKPICK_QUERY_BY_PRIMITIVE), &all_faces));
	RELEASE(mesh);

	OK(vkpick_scene_create(&crowd));
	for (int i = 0; i < NODES; i++) {
		const double place[16] = MOVE(i, 0, 0);
		for (int j = 0; j < 16; j++) floats[i][j] = doubles[i][j] = place[j];
		OK(vkpick_node_add(crowd, NEW(node_spec, .mesh = w.mesh), &nodes[i]));
	}
}

static int32_t objects[FACES];
static int64_t faces[FACES];

static void read_faces(size_t range) {
	for (size_t first = 0; first < FACES; first += range)
		OK(vkpick_result_columns(all_faces, first, range, NEW(columns, .objects = objects, .indices = faces), NULL));
}

static void items(void) { read_faces(FACES); }
static void ranges(void) { read_faces(RANGE); }
static void move_doubles(void) { OK(vkpick_node_set_transforms(nodes, NEW(matrices, .doubles = *doubles, .count = NODES))); }
static void move_floats(void) { OK(vkpick_node_set_transforms(nodes, NEW(matrices, .floats = *floats, .count = NODES))); }

static void rays(void) {
	static double distances[RAYS], weights[RAYS][3], positions[RAYS][3];
	vkpick_result result;
	OK(vkpick_world_select(strip, 0, NEW(query, .region = VKPICK_REGION_RAYS, .origins = *origins, .directions = *directions, .ray_count = RAYS), &result));
	OK(vkpick_result_columns_by_point(result, 0, RAYS, NEW(columns, .objects = objects, .indices = faces, .distances = distances, .barycentrics = *weights, .positions = *positions), NULL));
	RELEASE(result);
}

static const struct { const char *name; void (*run)(void); } cases[] = {
	{"view", view}, {"move", move}, {"hover", hover}, {"ray", ray}, {"aperture", aperture}, {"result", result},
	{"items", items}, {"ranges", ranges}, {"rays", rays}, {"doubles", move_doubles}, {"floats", move_floats},
};

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

int main(void) {
	w = make_world();
	OK(vkpick_renderer_create(w.scene, NULL, &w.renderer));
	make_large_cases();
	char name[16];
	for (int count; scanf("%15s %d", name, &count) == 2; fflush(stdout)) {
		size_t which = 0;
		while (!SAME(cases[which].name, name)) CHECK(++which < COUNT(cases));
		double start = now();
		for (int i = 0; i < count; i++) cases[which].run();
		printf("%.0f\n", now() - start);
	}
	RELEASE(strip, crowd, all_faces);
	end_world(w);
}
