package stage

// The tree over the placements is first built the quick way. Once rays have spent about as long in it as a better tree
// takes to build, it is replaced by that one, until edits next rebuild it.
const (
	// placementsPerRay is how many placements can be put into the better tree in the time that it saves one ray.
	placementsPerRay = 2
	// fewPlacements gain nothing from it.
	fewPlacements = 16
)

// CountRay notes that a ray is about to go through the stage, which must be between Read and Done.
func (s *Stage) CountRay() {
	x := &s.indexes.static
	if x.refined || x.len() <= fewPlacements || s.refineDue.Load() {
		return
	}
	if s.rays.Add(1)*placementsPerRay > int64(x.len()) {
		s.refineDue.Store(true)
	}
}

// refineIfDue builds the better tree, if that is due and nothing else is using the stage.
func (s *Stage) refineIfDue() {
	if !s.refineDue.Load() || !s.TryLock() {
		return
	}
	defer s.Unlock()
	if s.dirty {
		s.update()
	}
	if s.refineDue.Load() {
		s.indexes.static.rebuildWith(true, nil)
	}
	s.forgetRays()
}

func (s *Stage) forgetRays() {
	s.rays.Store(0)
	s.refineDue.Store(false)
}
