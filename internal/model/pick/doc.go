// Package pick says what a query asks: its [Region], its [Filter] and its other settings. [Check] is the one place that
// knows which values are allowed, and which settings go together.
//
// Packages renderer and pickpass export these types as they are, so their methods and fields are public.
package pick
