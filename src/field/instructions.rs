//! The choice of vector instructions.

use std::sync::RwLock;

use fearless_simd::Level;

static PREFERRED: RwLock<Option<Level>> = RwLock::new(None);

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    name: &'static str,
    pub(super) level: Level,
}

impl InstructionSet {
    /// Every set that this processor has, fastest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let sets = [
            ("AVX-512", best.as_avx512().map(Level::Avx512)),
            ("AVX2", best.as_avx2().map(Level::Avx2)),
            ("SSE4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let sets = [("native", Some(best))];
        sets.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// Has every field made from now on, in this process, use it instead of the fastest. The results are the same.
    pub fn prefer(self) {
        *PREFERRED.write().expect("no holder of the lock panics") = Some(self.level);
    }
}

pub(super) fn preferred_level() -> Level {
    PREFERRED.read().expect("no holder of the lock panics").unwrap_or_else(Level::new)
}
