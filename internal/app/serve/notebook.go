package serve

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/unshuffle/unshuffle/internal/plugin"
)

// notebook stands in for the terminal of a command. It keeps each write as a note, and follows the progress.
type notebook struct {
	mutex         sync.Mutex
	texts, kinds  []string
	done, planned int
	left          time.Duration
}

func (n *notebook) Write(text []byte) (int, error) {
	if note := strings.TrimSpace(string(text)); note != "" {
		n.add(plugin.Note{Kind: plugin.Remark, Text: note})
	}
	return len(text), nil
}

func (n *notebook) add(notes ...plugin.Note) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, note := range notes {
		n.texts, n.kinds = append(n.texts, note.Text), append(n.kinds, string(note.Kind))
	}
}

// Follow implements progress.Follower.
func (n *notebook) Follow(done, planned int, left time.Duration) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.done, n.planned, n.left = done, planned, left
}

func (n *notebook) progress(elapsed time.Duration) string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	text := fmt.Sprintf("working for %v", elapsed.Round(time.Second))
	if n.planned > 0 {
		text += fmt.Sprintf(": %d of %d fits", n.done, n.planned)
	}
	if n.done > 0 {
		text += fmt.Sprintf(", %v left", n.left.Round(time.Second))
	}
	return text
}
