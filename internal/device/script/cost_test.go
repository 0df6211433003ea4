package script_test

import (
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/vk"
)

func TestEveryKindOfCommandCountsTowardsItsSubmission(t *testing.T) {
	const count = 8
	spy := gputest.Watch(t)
	profile := gputest.Discrete
	profile.Tuning.BatchSize = 16
	r := steptest.New(t, profile)
	words := script.MostPerCommand(r.GPU)
	const usage = vk.BufferUsageTransferDstBit | vk.BufferUsageTransferSrcBit
	buffer, err := r.GPU.NewBuffer(uint64(4*count*words), usage, gpu.DeviceLocal)
	r.Check(err)
	defer buffer.Destroy()
	for name, add := range map[string]func(i int){
		"fills":   func(int) { r.Script.Fill(script.Work(0, words), 1) },
		"copies":  func(int) { r.Script.Copy(script.Work(words, words), script.Work(0, words)) },
		"uploads": func(i int) { r.Script.Upload(buffer, i*words, slices.Repeat([]uint32{7}, words)) },
		"render passes": func(int) {
			r.Script.SetTarget(script.Flat, steptest.View.Size())
			r.Script.BeginPass(script.Pass{Tile: steptest.View, Frame: steptest.View})
			r.Script.EndPass()
		},
		"what a step spends": func(int) {
			r.Script.Spend(words - 1)
			r.Script.Fill(script.Work(0, 1), 1)
		},
	} {
		r.Restart()
		for i := range count {
			add(i)
		}
		before := spy.Calls("vkQueueSubmit")
		r.Run()
		if got := spy.Calls("vkQueueSubmit") - before; got != count/2 {
			t.Errorf("%s: %d submissions, want %d", name, got, count/2)
		}
	}
}
