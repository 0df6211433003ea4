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

static const struct { const char *name; void (*run)(void); } cases[] = {
	{"view", view}, {"move", move}, {"hover", hover}, {"ray", ray}, {"aperture", aperture}, {"result", result},
};

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

int main(void) {
	w = make_world();
	OK(vkpick_renderer_create(w.scene, NULL, &w.renderer));
	char name[16];
	for (int count; scanf("%15s %d", name, &count) == 2; fflush(stdout)) {
		size_t which = 0;
		while (!SAME(cases[which].name, name)) CHECK(++which < COUNT(cases));
		double start = now();
		for (int i = 0; i < count; i++) cases[which].run();
		printf("%.0f\n", now() - start);
	}
	end_world(w);
}
