package script

import "github.com/vkpick/vkpick/internal/device/gpu"

// Some systems reset a device that one submission keeps busy for two seconds. So every command has a cost, and
// Slot.Submit starts another submission before the sum grows too large. The unit is the time to fill one pixel.
//
// A command is charged for its size: the words that it writes, the threads that it starts or the pixels that it clears.
// A step whose threads loop, or whose size only the device knows, adds the rest with Spend. No command can be split, so
// a step cuts its work into commands of at most MostPerCommand.
const (
	// ClusterCost is the cost of culling and drawing a cluster of small faces.
	ClusterCost = 256
	// groupCost is the cost of a workgroup whose threads do not loop.
	groupCost = 4 * Threads
)

func mostPerSubmission(g *gpu.Device) int { return 2 * MostPerCommand(g) }

// MostPerCommand returns the most that one command should cost, which is half of what a submission may.
func MostPerCommand(g *gpu.Device) int { return g.Tuning.BatchSize * ClusterCost }

// Spend adds to the cost of the next command, which must be outside a render pass or begin one.
func (s *Script) Spend(cost int) { s.nextCost += cost }

// A meter adds up the cost of the submission that is being recorded.
type meter struct{ spent, most int }

// charge adds the cost of a command, and reports whether that must start another submission.
func (m *meter) charge(cost int) (split bool) {
	split = cost > 0 && m.spent > 0 && m.spent+cost > m.most
	if split {
		m.spent = 0
	}
	m.spent += cost
	return split
}
