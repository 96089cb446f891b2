package main_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLimitOnDamagedLinesThatAreNamed(t *testing.T) {
	for _, damaged := range []int{100, 101, 5000} {
		w := newWorkspace(t)
		w.write("data/a", line(t, traces(t, span{id: 1, attributes: call(0)})), bytes.Repeat([]byte("torn\n"), damaged))
		assert.Equal(t, damaged, w.reprice().Damaged)
		assert.Equal(t, 100, strings.Count(w.stderr, ": damaged: "))
		assert.Equal(t, damaged > 100, strings.Contains(w.stderr, "counted but not named"))
	}
}
