package filecheck

// intendedMatch returns the offset in text of FileCheck's "possible intended match" for
// example, or 0. That is the place with the fewest edits, plus a hundredth for each line.
func intendedMatch(example, text string) (best int) {
	const maxOffset, maxWork, worstScore = 4096, 4096 * 2048, 50
	limit := min(len(text), maxOffset)
	if int64(limit)*int64(len(example)) > maxWork {
		return 0
	}
	bestScore := float64(worstScore)
	row := make([]int32, len(example)+1)
	lines, end := 0, 0
	for i := range limit {
		if text[i] == '\n' {
			lines++
		}
		if isBlank(text[i]) {
			continue
		}
		for end = max(end, i); end < min(i+len(example), len(text)) && text[end] != '\n'; {
			end++
		}
		penalty := float64(lines) / 100
		distance := boundedDistance(text[i:end], example, int(bestScore-penalty), row)
		if score := float64(distance) + penalty; score < bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// boundedDistance returns the edit distance from a to b, which is no shorter, or some
// number above bound if that is where it lies. row is memory for len(b)+1 numbers.
func boundedDistance(a, b string, bound int, row []int32) int {
	slack := len(b) - len(a)
	if slack > bound {
		return slack
	}
	// Only cells this near the diagonals from either corner can be on a short enough path.
	margin := (bound - slack) / 2
	beyond := int32(bound + 1)
	for j := range min(slack+margin, len(b)) + 1 {
		row[j] = int32(j)
	}
	for i := 1; i <= len(a); i++ {
		low, high := max(i-margin, 1), i+slack+margin
		if high <= len(b) {
			row[high] = beyond
		}
		diagonal, left := row[low-1], beyond
		if i <= margin {
			left = int32(i)
		}
		row[low-1] = left
		for j := low; j <= min(high, len(b)); j++ {
			if a[i-1] != b[j-1] {
				diagonal++
			}
			left = min(diagonal, left+1, row[j]+1)
			diagonal, row[j] = row[j], left
		}
		// Distances never fall along the diagonal that ends in the last cell.
		if row[i+slack] >= beyond {
			return bound + 1
		}
	}
	return int(row[len(b)])
}
