// Prints the path of what is in the middle of a model.
//
//   cc pick.c $(pkg-config --cflags --libs vkpick) -o pick    # or: cmake -B build && cmake --build build
//   ./pick model.glb
#include <stdio.h>
#include <stdlib.h>

#include <vkpick.h>

static vkpick_code check(vkpick_code code) {
	if (code < 0) {
		fprintf(stderr, "%s\n", vkpick_error_message());
		exit(1);
	}
	return code;
}

int main(int argc, char **argv) {
	if (argc != 2) {
		fprintf(stderr, "usage: pick MODEL\n");
		return 2;
	}
	vkpick_scene scene;
	const char *warnings;
	check(vkpick_scene_create(&scene));
	check(vkpick_load(scene, argv[1], NULL, &warnings));
	fputs(warnings, stderr);

	vkpick_view view;
	vkpick_camera camera = {.size = sizeof camera, .framing = scene};
	vkpick_viewport viewport = {.size = sizeof viewport, .width = 1280, .height = 720};
	check(vkpick_view_from_camera(&camera, &viewport, &view));

	vkpick_renderer renderer;
	vkpick_query query = {.size = sizeof query, .x = 640, .y = 360};
	vkpick_hit hit = {.size = sizeof hit};
	check(vkpick_renderer_create(scene, NULL, &renderer));
	puts(check(vkpick_pick(renderer, view, &query, &hit)) == VKPICK_MISS ? "nothing" : hit.path);

	check(vkpick_release(renderer));
	check(vkpick_release(view));
	check(vkpick_release(scene));
	return 0;
}
