package group_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/group"
)

func TestGroupsKeepTheOrderOfFirstAppearance(t *testing.T) {
	words := []string{"three", "one", "seven", "two", "one"}
	length := func(word string) int { return len(word) }
	require.Equal(t, [][]string{{"three", "seven"}, {"one", "two", "one"}}, group.By(words, length))
	require.Equal(t, []int{5, 3}, group.Keys(words, length))
	require.Equal(t, words[:4], group.Distinct(words))
	require.Nil(t, group.By(nil, length))
}
