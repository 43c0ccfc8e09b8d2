// Package progress tells the user how a run is going. Counts of planned and finished fits go in,
// and a bar or a line now and then comes out. Start at [Display].
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

const quietTime = 20 * time.Second

// Display shows a bar on a terminal, and anywhere each estimator's first failure.
type Display struct {
	out      io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
	started  time.Time
	planned  int
	done     int
	overall  bool
	warned   map[string]bool
	// Recorded counts the new records.
	Recorded int
}

// Follower is a writer that shows progress in its own way.
type Follower interface {
	Follow(done, planned int, left time.Duration)
}

// New writes to out.
func New(out io.Writer) *Display {
	file, ok := out.(*os.File)
	return &Display{out: out, terminal: ok && term.IsTerminal(int(file.Fd())), warned: map[string]bool{}}
}

// Overall reports the share done of a job in many batches, whose fits cannot be counted
// beforehand. Off a terminal it prints a line now and then.
func (d *Display) Overall(done float64) {
	if !d.overall {
		d.overall = true
		d.started = time.Now()
		d.startBar(100, "searching")
	}
	if d.bar != nil {
		_ = d.bar.Set(int(100 * done))
	} else if time.Since(d.started) > quietTime {
		fmt.Fprintf(d.out, "searching: %.0f%% done, %d new fits\n", 100*done, d.Recorded)
		d.started = time.Now()
	}
}

// Working shows that one long piece of work goes on, until done is called: on a terminal by a clock
// after a moment, and elsewhere by a line now and then. A Follower has a clock of its own.
func (d *Display) Working(on string) (done func()) {
	if _, ok := d.out.(Follower); ok {
		return func() {}
	}
	period := quietTime
	if d.terminal {
		period = time.Second
	}
	started, ticker, stop := time.Now(), time.NewTicker(period), make(chan struct{})
	var clock sync.WaitGroup
	clock.Go(func() {
		defer ticker.Stop()
		erase := ""
		for {
			select {
			case <-ticker.C:
				line := fmt.Sprintf("%s: %v", doc.Printable(on), time.Since(started).Round(time.Second))
				if !d.terminal {
					fmt.Fprintln(d.out, line)
					continue
				}
				fmt.Fprint(d.out, erase, line)
				// Windows's older console would print an escape sequence as text.
				erase = "\r" + strings.Repeat(" ", len(line)) + "\r"
			case <-stop:
				fmt.Fprint(d.out, erase)
				return
			}
		}
	})
	return func() {
		close(stop)
		clock.Wait()
	}
}

// Planned starts a bar for a batch of fits.
func (d *Display) Planned(fits int) {
	if !d.overall {
		d.started = time.Now()
		d.planned = fits
		d.done = 0
		d.startBar(fits, "fits")
		if follower, ok := d.out.(Follower); ok {
			follower.Follow(0, fits, 0)
		}
	}
}

func (d *Display) startBar(steps int, description string) {
	d.Clear()
	if d.terminal && steps > 0 {
		d.bar = progressbar.NewOptions(steps,
			progressbar.OptionSetWriter(d.out),
			progressbar.OptionSetDescription(description),
			progressbar.OptionSetWidth(24),
			progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(),
		)
	}
}

// Finished counts a fit, and names an estimator's first failure.
func (d *Display) Finished(e plugin.Estimator, outcome *record.Outcome) {
	if outcome != nil {
		d.Recorded++
	}
	if outcome != nil && outcome.Status == record.Failed && !d.warned[e.Label] {
		d.warned[e.Label] = true
		if d.bar != nil {
			_ = d.bar.Clear()
		}
		failure := outcome.Detail
		message := fmt.Sprintf("%s failed in trial %d (%s): %s",
			e.Label, outcome.Trial, failure.Cause, failure.Message)
		fmt.Fprintln(d.out, doc.Printable(message))
	}
	d.Step()
}

// Step advances the bar.
func (d *Display) Step() {
	d.done++
	// The mean pace of the whole batch: fits differ too much for a recent one.
	remaining := time.Since(d.started) / time.Duration(d.done) * time.Duration(d.planned-d.done)
	if follower, ok := d.out.(Follower); ok {
		follower.Follow(d.done, d.planned, remaining)
	} else if d.bar != nil && d.overall {
		d.bar.Describe(fmt.Sprintf("searching, %d fits in %v", d.done, time.Since(d.started).Round(time.Second)))
	} else if d.bar != nil {
		d.bar.Describe(fmt.Sprintf("fits, %v left", remaining.Round(time.Second)))
		_ = d.bar.Add(1)
	}
}

// Clear removes the bar.
func (d *Display) Clear() {
	if d.bar != nil {
		_ = d.bar.Clear()
		d.bar = nil
	}
}
