package runner

import (
	"errors"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/pipeline/lent"
)

// FitLent has the device fit the bounds of the engine's tracked buffers that queries for a goal may reach, as far as
// its memory goes. It must be called within WhileOpen.
func (r *Runner) FitLent(goal geom.Goal) error {
	if err := r.fitLent(goal); !errors.Is(err, gpu.ErrNoRoom) {
		return err
	}
	return nil
}

func (r *Runner) fitLent(goal geom.Goal) error {
	var commands script.Script
	var delivery residency.Delivery
	var pass lent.Pass
	commands.Reset()
	commands.Input = make([]uint32, script.ViewWords)
	var scene reading
	if err := scene.start(r.stage); err != nil {
		return err
	}
	defer scene.end()
	r.recording.Lock()
	defer r.recording.Unlock()
	r.store.Begin(r.catchUp())
	r.store.EachLent(goal, func(l *residency.Lent) {
		if l.NeedsFit() {
			pass.Reach(pass.Source(l))
			r.store.AskLent(l)
		}
	})
	if err := r.store.Load(&commands, &delivery); err != nil {
		return err
	}
	if err := pass.Start(&commands, r.gpu, false); err != nil {
		return err
	}
	pass.Fit(r.store, true)
	scene.end()
	if commands.Empty() {
		return nil
	}
	s := r.device.NewSlot(false)
	defer s.Destroy()
	words, _, err := r.runNow(s, &commands)
	if err == nil {
		delivery.Commit()
		pass.ReadFits(words)
	}
	return err
}
