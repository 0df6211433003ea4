package pick

import "fmt"

// A Relation says how two objects lie to each other.
type Relation uint8

// The relations. Package renderer explains them.
const (
	Unrelated Relation = iota
	Apart
	Touching
	Crossing
	Inside
)

var relationNames = [...]string{"none", "apart", "touching", "crossing", "inside"}

// String returns the relation in lower case, such as "apart".
func (r Relation) String() string {
	if int(r) < len(relationNames) {
		return relationNames[r]
	}
	return fmt.Sprintf("Relation(%d)", uint8(r))
}
