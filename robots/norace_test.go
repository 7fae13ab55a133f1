//go:build !race

package robots

const raceDetector = false
