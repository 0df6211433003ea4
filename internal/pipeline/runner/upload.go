package runner

import (
	"errors"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/reclaim"
)

// StepWords is roughly the most words that one UploadSome uploads. Other queries and edits wait meanwhile.
const StepWords = 1 << 21

// UploadSome uploads the next part of what queries for a goal may need, and returns about how many words are
// left. It must be called within WhileOpen.
func (r *Runner) UploadSome(goal geom.Goal) (left int, err error) {
	var commands script.Script
	var delivery residency.Delivery
	commands.Reset()
	commands.Input = make([]uint32, script.ViewWords)
	var scene reading
	if err := scene.start(r.stage); err != nil {
		return 0, err
	}
	defer scene.end()
	r.recording.Lock()
	defer r.recording.Unlock()
	r.store.Begin(r.catchUp())
	left, err = r.store.Preload(&commands, &delivery, goal, min(StepWords, script.RangeWords(r.gpu)))
	scene.end()
	reclaim.Note(delivery.Bytes)
	if err != nil || !commands.HasUploads() {
		return left, err
	}
	s := r.device.NewSlot(false)
	defer s.Destroy()
	_, _, err = r.runNow(s, &commands)
	if errors.Is(err, gpu.ErrNoRoom) {
		return 0, nil
	}
	if err == nil {
		delivery.Commit()
	}
	return left, err
}
