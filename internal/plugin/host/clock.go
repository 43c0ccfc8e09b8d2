package host

import (
	"sync"
	"time"
)

const (
	beatInterval = 100 * time.Millisecond
	// shortestPause is a gap between beats that a busy machine seldom causes.
	shortestPause = 600 * time.Millisecond
)

// clock tells the time that the host has run from the time that it was suspended: by Ctrl-Z,
// a scheduler or a closed lid. None of them gives notice, so it looks for gaps in a heartbeat.
type clock struct {
	mu       sync.Mutex
	lastBeat time.Time
	total    span
}

// span is some time, split by whether the host ran.
type span struct{ awake, paused time.Duration }

var hostClock = sync.OnceValue(func() *clock {
	c := &clock{lastBeat: wallTime()}
	go func() {
		for range time.Tick(beatInterval) {
			c.beat()
		}
	}()
	return c
})

// wallTime drops the monotonic reading, which stands still while a machine sleeps.
func wallTime() time.Time { return time.Now().Round(0) }

func (c *clock) beat() span {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := wallTime()
	gap := max(now.Sub(c.lastBeat), 0)
	c.lastBeat = now
	if gap < shortestPause {
		c.total.awake += gap
	} else {
		c.total.paused += gap
	}
	return c.total
}

// stopwatch returns a function that gives the time since now.
func stopwatch() func() span {
	start := hostClock().beat()
	return func() span {
		now := hostClock().beat()
		return span{now.awake - start.awake, now.paused - start.paused}
	}
}

// afterAwake calls ring once the host has been awake for so long, unless it is stopped first.
func afterAwake(wait time.Duration, ring func()) (stop func()) {
	elapsed := stopwatch()
	stopped := make(chan struct{})
	timer := time.AfterFunc(wait, func() {
		for left := wait - elapsed().awake; left > 0; left = wait - elapsed().awake {
			select {
			case <-time.After(left):
			case <-stopped:
				return
			}
		}
		ring()
	})
	return func() {
		timer.Stop()
		close(stopped)
	}
}

// spoilsTiming reports whether a pause was over a twentieth of the span.
func (s span) spoilsTiming() bool { return 20*s.paused > s.awake+s.paused }
