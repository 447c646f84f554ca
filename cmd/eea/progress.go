package main

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"eea/eea"
)

// progress draws a bar, with the time left, on standard error, if that is a terminal and a second has passed.
type progress struct {
	mutex   sync.Mutex
	timer   *time.Timer
	stopped bool
	task    atomic.Pointer[string] // the bar reads it from its own goroutine
	pace    eea.Pace
	shown   int64
	display *mpb.Progress
	bar     *mpb.Bar
}

const progressSteps = 1000

// report notes the share of a task that is done, which is negative if unknown.
func (p *progress) report(task string, done float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		p.timer = time.AfterFunc(time.Second, p.show)
	}
	if current := p.task.Load(); current == nil || *current != task {
		p.task.Store(new(task))
	}
	p.pace.Report(task, done)
	if steps := int64(max(0, min(done, 1)) * progressSteps); p.bar != nil && steps != p.shown {
		p.shown = steps
		p.bar.SetCurrent(steps)
	}
}

func (p *progress) show() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.stopped || !term.IsTerminal(int(os.Stderr.Fd())) {
		return
	}
	task := decor.Any(func(decor.Statistics) string { return *p.task.Load() + " " })
	p.display = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(30))
	times := mpb.AppendDecorators(decor.Elapsed(decor.ET_STYLE_GO), decor.Any(p.left))
	p.bar = p.display.AddBar(progressSteps+1, mpb.PrependDecorators(task), times)
}

func (p *progress) left(decor.Statistics) string {
	if left, known := p.pace.Left(); known {
		return ", " + left.String() + " left"
	}
	return ""
}

// stop removes the bar for good.
func (p *progress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stopped = true
	if p.bar != nil {
		p.bar.Abort(true)
		p.display.Wait()
		p.bar = nil
	}
}
