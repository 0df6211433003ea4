package script_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
)

func TestEachCommandSeesThoseBeforeIt(t *testing.T) {
	steptest.EachProfile(t, func(r *steptest.Rig) {
		// The second input is large enough for a discrete GPU to get a copy of it.
		for _, words := range []int{8, 1 << 15} {
			r.Restart()
			all := script.Work(0, words+2)
			r.Script.Fill(all, 7)
			r.Put(all.Part(1, words), slices.Repeat([]uint32{9}, words))
			taken := r.Take(all)
			if got := taken.Of(r.Run()); got[0] != 7 || got[1] != 9 || got[words] != 9 || got[words+1] != 7 {
				r.Errorf("%d words start %v and end %v", words, got[:2], got[words:])
			}
		}
	})
}

func TestAScriptThatHasNotRunHasNoAnswer(t *testing.T) {
	r := steptest.New(t, gpu.Profile{})
	r.Script.Fill(r.Script.Answer(1), 1)
	r.Run()
	commands, err := r.GPU.NewCommands()
	r.Check(err)
	defer commands.Destroy()
	recorder, err := commands.Begin()
	r.Check(err)
	r.Check(r.Slot.Record(recorder.Cmd, &r.Script))
	if _, _, err := r.Slot.Read(); !errors.Is(err, script.ErrUnfinished) {
		t.Errorf("got %v", err)
	}
}

func TestAScriptThatFailsRecordsNothing(t *testing.T) {
	spy := gputest.Watch(t)
	r := steptest.New(t, gpu.Profile{})
	r.Script.Fill(r.Script.Answer(1), 1)
	r.Script.Dispatch(&script.Call{Program: script.Program{Shader: "absent"}}, 1, 1)
	if err := r.Slot.Record(0, &r.Script); err == nil || spy.Calls("vkCmdFillBuffer", "vkCmdPipelineBarrier") > 0 {
		t.Errorf("the error is %v, after %d commands", err, spy.Calls("vkCmdFillBuffer", "vkCmdPipelineBarrier"))
	}
}

func TestSubmitFindsItsCommandBufferReady(t *testing.T) {
	spy := gputest.Watch(t)
	r := steptest.New(t, gpu.Profile{})
	chores := func() int { return spy.Calls("vkResetCommandPool", "vkBeginCommandBuffer", "vkResetFences") }
	for i := range uint32(5) {
		r.Restart()
		answer := r.Script.Answer(1)
		r.Script.Fill(answer, i)
		before := chores()
		r.Check(r.Slot.Submit(&r.Script))
		if made := chores() - before; i >= 2 && made > 0 {
			t.Errorf("Submit %d made %d calls that Wait could have made", i, made)
		}
		_, err := r.Slot.Wait(gpu.Forever)
		r.Check(err)
		words, _, err := r.Slot.Read()
		if r.Check(err); answer.Of(words)[0] != i {
			t.Errorf("Submit %d wrote %d", i, answer.Of(words)[0])
		}
	}
}

func TestABindingLongerThanATexelViewIsRefused(t *testing.T) {
	r := steptest.New(t, gpu.Profile{Limits: gpu.Limits{TexelCount: 1024}})
	long := script.Work(0, script.RangeWords(r.GPU)+4)
	call := script.Call{Program: script.Program{Shader: "lent/scan"}, Buffers: [4]script.Range{long}}
	r.Script.Dispatch(&call, 1, 1)
	if err := r.Slot.Submit(&r.Script); err == nil || !strings.Contains(err.Error(), "lent/scan") {
		t.Errorf("got %v", err)
	}
	r.Restart()
	call.Buffers[0] = long.AsStorage()
	r.Script.Dispatch(&call, 1, 1)
	r.Run()
}
