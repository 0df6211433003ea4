package scenes

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxRecipeSize keeps a slip of the finger from asking for terabytes.
const maxRecipeSize = 500_000_000

var recipeFamilies = map[string]func(size int) *Blueprint{
	"scan":   scanBlueprint,
	"plant":  plantBlueprint,
	"forest": forestBlueprint,
	"cloud":  cloudBlueprint,
	"balls":  ballsBlueprint,
	"splats": splatsBlueprint,
}

// A Recipe names a generated scene. Size counts the triangles of a scan, the items of a
// plant, the trees of a forest or the points of the others.
type Recipe struct {
	Family string
	Size   int
}

// ParseRecipe reads a name such as scan-4m, forest-2.5k or plant-300.
func ParseRecipe(name string) (Recipe, error) {
	family, size, _ := strings.Cut(strings.ToLower(name), "-")
	if recipeFamilies[family] == nil {
		const families = "scan, plant, forest, cloud, balls or splats"
		return Recipe{}, fmt.Errorf("unknown scene %q: use %s with a size, such as scan-4m", name, families)
	}
	n, err := strconv.ParseFloat(strings.NewReplacer("k", "e3", "m", "e6").Replace(size), 64)
	if err != nil || n != math.Trunc(n) || n < 1 || n > maxRecipeSize {
		return Recipe{}, fmt.Errorf("scene %q needs a whole size from 1 to 500m, such as %s-40k", name, family)
	}
	return Recipe{family, int(n)}, nil
}

// Blueprint generates the scene of a recipe that ParseRecipe returned.
func (r Recipe) Blueprint() *Blueprint { return recipeFamilies[r.Family](r.Size) }
