// 100,000 picks from threads that Go did not make, among edits and failures. Each thread must get its own
// paths and messages, and no handle may be left.
#include <pthread.h>

#include "check.h"

enum { THREADS = 4, PICKS = 100000, ON_DEVICE = 50 }; // one pick in so many reuses no IDs

static World w;

static void *work(void *number) {
	static const struct { double x, y; const char *path; } spots[THREADS] = {{15, 50, "/front"}, {75, 50, "/group/right"}, {35, 85, "/row#1"}, {55, 85, "/row#2"}};
	const int me = (int)(intptr_t)number;
	const double x = spots[me].x, y = spots[me].y;
	CHECK(SAME(vkpick_error_message(), ""));
	char message[32];
	snprintf(message, sizeof message, "handle 0x%d is", me + 1);
	FAILS(vkpick_release(me + 1), HANDLE, message);

	for (int i = 0; i < PICKS / THREADS; i++) {
		const vkpick_query *query = AT(x, y, .flags = i % ON_DEVICE ? VKPICK_QUERY_REUSE : 0);
		vkpick_hit hit = {.size = sizeof hit};
		vkpick_view view = make_view();
		vkpick_result result = 0;
		if (i % 3 == 0) {
			OK(vkpick_submit(w.renderer, view, query, &result));
			OK(vkpick_result_wait(result, 600));
			OK(vkpick_result_hits(result, &hit, 1, NULL));
		} else {
			OK(vkpick_pick(w.renderer, view, query, &hit));
		}
		if (i % 100 == 0) CHECK(vkpick_release(me + 1) == VKPICK_ERROR_HANDLE);
		if (i % 1000 == 0) OK(vkpick_node_set_key(w.back, i));
		OK(vkpick_release(view));
		CHECK(hit.path && SAME(hit.path, spots[me].path) && strstr(vkpick_error_message(), message));
		OK(vkpick_release(result));
	}
	return NULL;
}

// Rust gives its alignment as the address of an empty array. Go looks at such pointers when a stack grows.
static void *empty_arrays(void *unused) {
	uint8_t rgba[4 * 100 * 100];
	const void *empty = (const void *)8;
	OK(vkpick_read_outlines(w.renderer, w.view, NEW(query, .clip_planes = empty), empty, 0, rgba, sizeof rgba));
	return unused;
}

static void on_threads(void *(*function)(void *)) {
	pthread_t threads[THREADS];
	for (intptr_t i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, function, (void *)i) == 0);
	for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
}

int main(void) {
	w = make_world();
	OK(vkpick_renderer_create(w.scene, NULL, &w.renderer));
	size_t before = handles();
	on_threads(empty_arrays);
	on_threads(work);
	CHECK(before == 4 && handles() == before && SAME(vkpick_error_message(), ""));
	end_world(w);
}
