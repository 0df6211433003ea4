package load_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// checkAnyFile checks what must hold whatever a file holds.
func checkAnyFile(t *testing.T, name, file string) {
	var m *load.Model
	var err error
	opts := load.Options{BakeTextures: true, AlphaCutoff: 0.6, PointRadius: float64(len(file) % 2), Limits: load.Limits{Expansion: 1}}
	if bytes := allocated(func() { m, err = open(name, file, opts) }); bytes > 32<<20+1000*uint64(len(file)) {
		t.Errorf("%d bytes allocate %d", len(file), bytes)
	}
	if err != nil {
		checkMessage(t, err.Error(), name)
		return
	}
	for _, w := range m.Warnings {
		checkMessage(t, w, name)
	}
	for id := range 4 {
		if row := m.Properties(scene.FeatureID{ID: id, Key: 1}); row != nil {
			checkMessage(t, name+": "+string(row), name)
		}
	}
	if _, err := m.Scene.Bounds(); err != nil {
		t.Error(err)
	}
}

func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, d := range damagedFiles() {
		if d.name == name {
			seeds = append(seeds, d.file)
		}
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) { checkAnyFile(t, name, file) })
}

// gltfSeeds yields the JSON and the binary chunk of a sound file for each feature.
func gltfSeeds(yield func(doc, bin string) bool) {
	seeds := append(slices.Sorted(maps.Values(accessorAssets())), hierarchyAsset(), modesAsset(), instancedAsset(), posedAsset(), cameraAsset(),
		animatedAsset(skeleton, walkClip))
	seeds = append(seeds, numberedAsset(), tableAsset(), unplacedAsset(), splatAsset(capture, ""), spzAsset(spzFile(2, capture)))
	for _, texture := range []string{`1,"extensions":{"KHR_texture_transform":{"rotation":1}}`, "2", "4"} {
		seeds = append(seeds, texturedAsset(masked(`"baseColorTexture":{"index":`+texture+`}`), `,"COLOR_0":3`))
	}
	for _, doc := range seeds {
		start, bin, isGLB := strings.Cut(doc, "BIN\x00")
		if isGLB {
			doc = start[20 : len(start)-4]
		}
		if !yield(doc, bin) {
			return
		}
	}
}

// A fuzzer seldom keeps JSON well formed, so this changes each number in turn.
func TestNoNumberInAGLTFUpsetsTheReader(t *testing.T) {
	number := regexp.MustCompile(`-?\b[0-9][0-9.e-]*`)
	for doc, bin := range gltfSeeds {
		for _, at := range number.FindAllStringIndex(doc, -1) {
			for _, value := range []string{"0", "2", "-1", "5125", "281474976710656", "1e300"} {
				checkAnyFile(t, "a.glb", container(doc[:at[0]]+value+doc[at[1]:], bin))
			}
		}
	}
}

// FuzzGLTF varies the two chunks apart, so that most inputs get past the container.
func FuzzGLTF(f *testing.F) {
	for doc, bin := range gltfSeeds {
		f.Add(doc, bin)
	}
	f.Fuzz(func(t *testing.T, doc, bin string) { checkAnyFile(t, "a.glb", container(doc, bin)) })
}

func FuzzGLB(f *testing.F) { fuzzFormat(f, "a.glb", instancedAsset()) }

func FuzzOBJ(f *testing.F) {
	fuzzFormat(f, "a.obj", assemblyOBJ, seamOBJ, survey()["a.obj"], "mtllib a.obj\nnewmtl m\nKd 1 0 0\nd 0.5\nTr 0.2\nusemtl m\nv -nan 0 0\nl 1 2\n"+objHead+"f 1 2 3 1 2\n")
}

func FuzzSTL(f *testing.F) {
	fuzzFormat(f, "a.stl", solidsSTL, "solidA\n"+facet+"endsolidA", string(gridFile("STL-binary", 1)))
}

func FuzzSplatPLY(f *testing.F) {
	fuzzFormat(f, "splats.ply", splatPLY("ascii", capture), splatPLY("binary_little_endian", capture), compressedPLY(capture, true))
}

// FuzzSPZ has seeds without gzip too, whose checksum would stop most changes.
func FuzzSPZ(f *testing.F) {
	fuzzFormat(f, "a.spz", spzFile(3, capture), spzFile(4, capture), plainSPZ(1, capture), plainSPZ(2, capture), plainSPZ(3, capture))
}

func FuzzLAS(f *testing.F) {
	fuzzFormat(f, "a.las", lasFile(2, 3, 0.01, scanned), lasFile(4, 7, 0.01, scanned))
}

func FuzzPLY(f *testing.F) {
	for _, file := range laidOutPLYs() {
		f.Add(file)
	}
	fuzzFormat(f, "a.ply", cloudPLY, polylinesPLY, stripsPLY, richPLY("ascii", "\n"), richPLY("binary_big_endian", "\r"), string(gridFile("PLY-binary", 1)))
}
