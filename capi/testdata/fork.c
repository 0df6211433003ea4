// A forked child is refused at once, and its parent goes on.
#define _POSIX_C_SOURCE 200809L
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

int main(void) {
	World w = make_world();
	vkpick_hit hit = {.size = sizeof hit};
	pid_t child = fork();
	CHECK(child >= 0);
	if (child == 0) {
		alarm(60); // so that a hang fails the test
		FAILS(vkpick_world_pick(w.scene, w.view, AT(15, 50), &hit), FORKED, "vkpick_world_pick: this process was forked");
		FAILS(vkpick_release(w.scene), FORKED, "spawn");
		return 0;
	}
	int status;
	CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0);
	OK(vkpick_world_pick(w.scene, w.view, AT(15, 50), &hit));
	end_world(w);
}
