package archive

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each reads the files. It calls work on every block, on all cores, and then collect with each
// result, one at a time and in the order of the files. A block is gone once collect returns.
func Each[T any](files []*File, progress func(bytes int), work func(*Block) T, collect func(*Block, T) error) error {
	type job struct {
		block  *Block
		result chan T
	}
	workers := runtime.GOMAXPROCS(0)
	todo, inOrder := make(chan job, workers), make(chan job, 4*workers)
	var (
		running sync.WaitGroup
		stopped atomic.Bool
		readErr error
	)
	running.Go(func() {
		defer close(todo)
		defer close(inOrder)
		for i := 0; i < len(files) && readErr == nil && !stopped.Load(); i++ {
			readErr = files[i].read(progress, func(block *Block) bool {
				j, size := job{block, make(chan T, 1)}, len(block.Data)
				inOrder <- j
				todo <- j
				// A large message takes many times its size to decode, so they go one at a time.
				for range min(size/(8*blockBytes), cap(inOrder)+1) {
					inOrder <- job{}
				}
				return !stopped.Load()
			})
		}
	})
	for range workers {
		running.Go(func() {
			for j := range todo {
				j.result <- work(j.block)
			}
		})
	}
	var err error
	for j := range inOrder {
		if j.block == nil {
			continue
		}
		if result := <-j.result; err == nil {
			err = collect(j.block, result)
			stopped.Store(err != nil)
		}
		release(j.block.Data)
		j.block.Data = nil
	}
	running.Wait()
	if err != nil {
		return err
	}
	return readErr
}
