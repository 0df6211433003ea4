// Models with their clips, properties and extras; poses made by hand; balls and splats.
#include "check.h"

static vkpick_scene scene;

static void write_file(const char *name, const void *bytes, size_t length) {
	FILE *file = fopen(name, "wb");
	CHECK(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

// /door/leaf is a triangle at z = -5 with feature ID 1. The clip "slide" moves /door by 20 along x in 2 seconds.
static void write_door(void) {
	static const float data[] = {0, 0, -5, 10, 0, -5, 0, 10, -5, /* IDs */ 1, 1, 1, /* times */ 0, 2, /* moves */ 0, 0, 0, 20, 0, 0, /* heights */ 1.5, 2.5};
	char json[] =
		"{'asset':{'version':'2.0'},'extensionsUsed':['EXT_mesh_features','EXT_structural_metadata'],'scenes':[{'nodes':[0]}],"
		"'cameras':[{'name':'peephole','type':'perspective','perspective':{'yfov':1,'znear':0.5}}],"
		"'nodes':[{'name':'door','children':[1],'camera':0,'extras':{'tag':'D1'}},{'name':'leaf','mesh':0}],"
		"'meshes':[{'primitives':[{'attributes':{'POSITION':0,'_FEATURE_ID_0':1},"
		"'extensions':{'EXT_mesh_features':{'featureIds':[{'featureCount':1,'label':'leaves','attribute':0,'propertyTable':0}]}}}]}],"
		"'animations':[{'name':'slide','samplers':[{'input':2,'output':3}],'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}],"
		"'buffers':[{'uri':'door.bin','byteLength':88}],'bufferViews':[{'buffer':0,'byteLength':80},{'buffer':0,'byteOffset':80,'byteLength':8}],"
		"'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
		"{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'SCALAR'},"
		"{'bufferView':0,'byteOffset':48,'componentType':5126,'count':2,'type':'SCALAR'},"
		"{'bufferView':0,'byteOffset':56,'componentType':5126,'count':2,'type':'VEC3'}],"
		"'extensions':{'EXT_structural_metadata':{'schema':{'id':'s','classes':{'c':{'properties':{'height':{'type':'SCALAR','componentType':'FLOAT32'}}}}},"
		"'propertyTables':[{'class':'c','count':2,'properties':{'height':{'values':1}}}]}}}";
	for (char *quote; (quote = strchr(json, '\''));) *quote = '"';
	write_file("door.gltf", json, strlen(json));
	write_file("door.bin", data, sizeof data);
}

static void models(void) {
	vkpick_model model, copy;
	vkpick_node door, found, place;
	const char *text;
	size_t count;
	write_door();
	FAILS(vkpick_model_load(scene, "none.gltf", NULL, NULL, &model), NOT_FOUND, "none.gltf");
	CHECK(vkpick_model_load(scene, "door.gltf", NULL, &text, &model) == VKPICK_OK && SAME(text, ""));
	CHECK(vkpick_model_nodes(model, &door, 1, &count) == VKPICK_OK && count == 1);

	vkpick_hit hit = cast_down(scene, 1, 1);
	CHECK(vkpick_model_properties(model, hit.feature_table, hit.feature_id, &text) == VKPICK_OK && SAME(text, "{\"height\":2.5}"));
	CHECK(vkpick_model_properties(model, hit.feature_table, UINT64_MAX, &text) == VKPICK_MISS && SAME(text, ""));
	CHECK(vkpick_model_extras(model, hit.node, &text, &found) == VKPICK_OK && SAME(text, "{\"tag\":\"D1\"}") && found == door);
	CHECK(vkpick_model_extras(model, scene, &text, NULL) == VKPICK_MISS);
	found = 0;
	OK(vkpick_model_find_extras(model, "tag", (const char *[]){"D0", "D1"}, 2, &found, 1, &count));
	CHECK(count == 1 && found == door);

	vkpick_clip clip, same;
	vkpick_rig rig;
	double seconds, matrix[16];
	CHECK(vkpick_model_clip_count(model, &count) == VKPICK_OK && count == 1);
	FAILS(vkpick_model_clip(model, 1, &clip), INVALID, "1 clips");
	CHECK(vkpick_model_find_clip(model, "swing", &clip) == VKPICK_MISS && clip == 0);
	OK(vkpick_model_find_clip(model, "slide", &clip));
	OK(vkpick_model_clip(model, 0, &same));
	CHECK(vkpick_clip_describe(same, &text, &seconds) == VKPICK_OK && SAME(text, "slide") && seconds == 2);

	OK(vkpick_node_add(scene, NEW(node_spec, .name = "upstairs", .transform = MOVE(0, 30, 0)), &place));
	OK(vkpick_model_copy(model, place, &copy));
	OK(vkpick_model_rig(copy, &rig));
	RELEASE(model, copy, same);
	OK(vkpick_rig_play(rig, NEW(layer, .clip = clip, .time = 2, .weight = 0.5), 1));
	CHECK(SAME(cast_down(scene, 11, 31).path, "/upstairs/door/leaf") && SAME(cast_down(scene, 1, 1).path, "/door/leaf"));
	CHECK(vkpick_scene_transform(scene, "/upstairs/door/leaf", 0, matrix) == VKPICK_OK && matrix[12] == 10 && matrix[13] == 30);
	OK(vkpick_rig_play(rig, NULL, 0));
	CHECK(cast_down(scene, 11, 31).node == 0);
	RELEASE(rig, clip);
}

static void what_a_file_holds(void) {
	vkpick_model model;
	vkpick_model_info info = {.size = sizeof info};
	vkpick_camera camera = {.size = sizeof camera};
	const char *text;
	write_door();
	FAILS(vkpick_load(scene, "door.gltf", NEW(load_options, .max_nodes = 1), NULL), FAILED, "1 nodes: raise max_nodes");
	FAILS(vkpick_load(scene, "door.gltf", NEW(load_options, .max_depth = 1), NULL), FAILED, "raise max_depth");
	FAILS(vkpick_load(scene, "door.gltf", NEW(load_options, .max_file_bytes = 99), NULL), FAILED, "raise max_file_bytes");
	OK(vkpick_model_load(scene, "door.gltf", NEW(load_options, .max_file_bytes = UINT64_MAX), NULL, &model));
	CHECK(vkpick_model_describe(model, &info) == VKPICK_OK && info.triangles == 1 && info.points == 0 && info.up[1] == 1);
	CHECK(vkpick_model_feature_label(model, 0, &text) == VKPICK_OK && SAME(text, "leaves"));
	CHECK(vkpick_model_feature_label(model, 1, &text) == VKPICK_MISS && SAME(text, ""));
	CHECK(vkpick_model_camera(model, 0, &camera, &text) == VKPICK_OK && SAME(text, "peephole"));
	CHECK(NEAR(camera.fov_y, 45 / atan(1)) && camera.near_plane == 0.5 && camera.target[2] == -1);
	CHECK(vkpick_model_camera(model, 1, &camera, NULL) == VKPICK_MISS);
	RELEASE(model);
}

static vkpick_node add(const vkpick_part *part) {
	vkpick_mesh mesh;
	vkpick_node node;
	OK(vkpick_mesh_create(part, 1, &mesh));
	OK(vkpick_node_add(scene, NEW(node_spec, .mesh = mesh, .transform = MOVE(0, 0, -5)), &node));
	RELEASE(mesh);
	return node;
}

static void poses(void) {
	static const float deeper[] = {0, 0, -2, 0, 0, -2, 0, 0, -2, 0, 0, -2};
	vkpick_node body = add(NEW(part, SQUARE, .joints = (uint16_t[4]){0}, .joint_weights = (float[]){1, 1, 1, 1}, .joints_per_vertex = 1,
		.morphs = (const float *[]){NULL, deeper}, .morph_count = 2));
	vkpick_node joint, listed;
	size_t count;
	double weights[2], matrix[16];
	OK(vkpick_node_add(scene, NEW(node_spec, .transform = MOVE(0, 0, -4)), &joint));
	OK(vkpick_node_set_skin(body, &joint, 1, NEW(matrices, .floats = (float[])MOVE(0, 0, 1), .count = 1)));
	CHECK(vkpick_node_joints(body, &listed, 1, &count) == VKPICK_OK && count == 1 && listed == joint);
	CHECK(NEAR(cast_down(scene, 1, 1).distance, 3));
	OK(vkpick_node_set_morph_weights(body, (double[]){1, 0.5}, 2));
	CHECK(vkpick_node_morph_weights(body, weights, 2, &count) == VKPICK_OK && count == 2 && weights[1] == 0.5);
	CHECK(NEAR(cast_down(scene, 1, 1).distance, 4));

	vkpick_rig rig;
	vkpick_clip clip;
	vkpick_track *track = NEW(track, .times = (float[]){0, 1}, .time_count = 2, .values = (float[]){0, 0, -10, 0, 0, -20}, .value_count = 6, .interpolation = VKPICK_INTERPOLATE_STEP);
	OK(vkpick_rig_create(&joint, 1, &rig));
	OK(vkpick_clip_create("sink", track, 1, &clip));
	OK(vkpick_rig_play(rig, NEW(layer, .clip = clip, .time = 0.5, .weight = 1), 1));
	CHECK(NEAR(cast_down(scene, 1, 1).distance, 10) && vkpick_node_transform(joint, matrix) == VKPICK_OK && matrix[14] == -10);
	RELEASE(rig, clip);
	track->target = 1;
	FAILS(vkpick_clip_create(NULL, track, 1, &clip), INVALID, "only a track of VKPICK_PROPERTY_MORPH_WEIGHT has a target");
}

static void points_with_a_size(void) {
	static const float centres[] = {0, 0, 0, 10, 0, 0}, quarter_turn[] = {0, 0, 0.70710678f, 0.70710678f};
	vkpick_node balls = add(NEW(part, .shape = VKPICK_SHAPE_BALLS, .positions = centres, .vertex_count = 2, .radii = (float[]){1, 2}, .radius_count = 2));
	vkpick_hit hit = cast_down(scene, 10, 0);
	CHECK(hit.kind == VKPICK_KIND_POINT && hit.index == 1 && NEAR(hit.distance, 3));
	OK(vkpick_node_remove(balls));

	// The long axis is turned from x to y. The second splat is too faint.
	add(NEW(part, .shape = VKPICK_SHAPE_SPLATS, .positions = centres, .vertex_count = 2, .scales = (float[]){4, 0.1f, 0.1f}, .scale_count = 1,
		.rotations = quarter_turn, .rotation_count = 1, .opacities = (float[]){1, 0.3f}, .opacity_count = 2, .alpha_cutoff = 0.4));
	CHECK(NEAR(cast_down(scene, 0, 3).distance, 5) && !cast_down(scene, 3, 0).node && !cast_down(scene, 10, 0).node);

	const char cloud[] = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n50 0 -5\n";
	write_file("cloud.ply", cloud, strlen(cloud));
	FAILS(vkpick_load(scene, "cloud.ply", NEW(load_options, .point_radius = -1), NULL), FAILED, "point_radius is -1");
	OK(vkpick_load(scene, "cloud.ply", NEW(load_options, .point_radius = 2), NULL));
	CHECK(NEAR(cast_down(scene, 50, 0).distance, 3));
}

static void survey_coordinates(void) {
	// Floats are 0.5 apart here.
	const double corners[][4] = {{5e6 + 0.1, 0, 0}, {5e6 + 1.1, 0, 0}, {5e6 + 0.1, 1, 0}};
	add(NEW(part, .double_positions = *corners, .position_stride = sizeof *corners, .vertex_count = 3));
	CHECK(cast_down(scene, 5e6 + 0.101, 0.5).node && !cast_down(scene, 5e6 + 0.099, 0.5).node);
}

int main(void) {
	void (*const tests[])(void) = {models, what_a_file_holds, poses, points_with_a_size, survey_coordinates};
	for (size_t i = 0; i < COUNT(tests); i++) {
		OK(vkpick_scene_create(&scene));
		tests[i]();
		RELEASE(scene);
	}
	CHECK(handles() == 0);
}
