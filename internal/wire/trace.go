package wire

// NewTraces encodes an estimate's trace.
func NewTraces(trace map[string][]float64) map[string]*Trace {
	if len(trace) == 0 {
		return nil
	}
	encoded := map[string]*Trace{}
	for name, values := range trace {
		encoded[name] = &Trace{Values: values}
	}
	return encoded
}

// Traces is the inverse of NewTraces.
func (r *FitResponse) Traces() map[string][]float64 {
	if len(r.Trace) == 0 {
		return nil
	}
	trace := map[string][]float64{}
	for name, encoded := range r.Trace {
		trace[name] = encoded.GetValues()
	}
	return trace
}
