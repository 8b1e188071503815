package evidence

// A Gatherer groups entries that a reader has already told apart into stretches, to be decoded on all cores.
type Gatherer[T any] struct {
	Out *Sink
	// Use runs within a [Sink.Stretch], and must report only to the sink that is passed to it.
	Use func(out *Sink, entry T) error

	waiting []T
	size    int
}

// Add queues an entry of about size bytes. The entry must not change afterwards.
func (g *Gatherer[T]) Add(entry T, size int) error {
	if g.waiting, g.size = append(g.waiting, entry), g.size+size; g.size < batchBytes && len(g.waiting) < batchItems {
		return nil
	}
	return g.Flush()
}

// Flush hands the queued entries to the sink as one stretch.
func (g *Gatherer[T]) Flush() error {
	entries, use := g.waiting, g.Use
	if g.waiting, g.size = nil, 0; len(entries) == 0 {
		return nil
	}
	return g.Out.Stretch(func(out *Sink) (err error) {
		for i := 0; i < len(entries) && err == nil; i++ {
			err = use(out, entries[i])
		}
		return err
	})
}
