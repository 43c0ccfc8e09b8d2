package runner

import "fmt"

// Shard is one of Count shares of the work, numbered from 1. The zero value is all of it.
type Shard struct{ Number, Count int }

// Has reports whether a trial is in the share.
func (s Shard) Has(trial int) bool { return s.Count == 0 || trial%s.Count == s.Number-1 }

// size counts those that it has among the first trials.
func (s Shard) size(trials int) int {
	if s.Count == 0 {
		return trials
	}
	return (trials + s.Count - s.Number) / s.Count
}

// Deal gives each request this shard's trials. Trials are dealt like cards, and the deal
// runs on from one request to the next, so shards differ by at most one in each and in all.
func (s Shard) Deal(requests []Request) {
	dealt := 0
	for i := range requests {
		if s.Count > 0 {
			requests[i].Shard = Shard{(s.Number-1+s.Count-dealt)%s.Count + 1, s.Count}
			dealt = (dealt + requests[i].Trials) % s.Count
		}
	}
}

// Unfinished lists those of so many shards that have fits to do, and counts the fits.
func (r *Runner) Unfinished(requests []Request, count int) (shards []int, fits int) {
	busy := make([]bool, count)
	dealt := 0
	mark := func(owner *Runner, requests []Request) {
		for _, request := range requests {
			for _, e := range request.Estimators {
				s := owner.planSeries(Request{Cell: request.Cell, Trials: request.Trials}, e)
				for trial, lacking := range s.lacks {
					busy[(dealt+trial)%count] = busy[(dealt+trial)%count] || lacking
				}
				fits += s.toDo
			}
		}
	}
	for _, request := range requests {
		request.Shard.Count = count
		mark(r.tuner, r.tuningRequests(request))
		mark(r, r.settled(request))
		dealt += request.Trials
	}
	for i := range busy {
		if busy[i] {
			shards = append(shards, i+1)
		}
	}
	return shards, fits
}

// String is K/N, or "" for all of the work.
func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Number, s.Count)
}
