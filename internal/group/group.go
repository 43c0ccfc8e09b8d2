// Package group sorts a list into groups by a key. Unlike a map, it keeps the order in which the
// keys first appear, which is the order in which a user wrote them.
package group

// By returns the items that share each key.
func By[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// Keys lists each key once.
func Keys[T any, K comparable](items []T, key func(T) K) (keys []K) {
	seen := map[K]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			seen[k] = true
			keys = append(keys, k)
		}
	}
	return keys
}

// Distinct lists each item once.
func Distinct[T comparable](items []T) []T { return Keys(items, func(item T) T { return item }) }
