//! Every tuned number of the search, in one table.
//!
//! Margins are centipawns. Reductions are in 1024ths of a ply. The lab tunes them by SPSA, and measures an
//! idea by giving it a depth or a weight at which it never applies.

macro_rules! params {
    ($($name:ident = $default:literal,)+) => {
        #[derive(Clone, Copy, Debug)]
        pub struct Params {
            $(pub $name: i32,)+
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        #[cfg(feature = "internals")]
        impl Params {
            pub const NAMES: &[&str] = &[$(stringify!($name)),+];

            pub fn by_name(&mut self, name: &str) -> Option<&mut i32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)+
                    _ => None,
                }
            }
        }
    };
}

impl Params {
    /// A static eval, faded toward a draw as the move limit nears.
    #[inline(always)]
    pub fn faded(&self, value: i32, plies_left: i32) -> i32 {
        let idle_plies = (120 - plies_left - self.fade_from_ply).max(0);
        value * (1024 - idle_plies * self.fade_1024ths_per_ply) / 1024
    }

    /// With less pruning, by so many steps: first none that rests on the order of the moves, then
    /// none but the null move, and then none at all.
    pub fn with_less_pruning(mut self, steps: usize) -> Self {
        const NEVER: i32 = 999;
        if steps >= 1 {
            (self.lmp_max_depth, self.lmr_min_depth, self.lmr_history_1024ths) = (0, NEVER, 0);
            self.unlikely_max_depth = 0;
        }
        if steps >= 2 {
            (self.rfp_max_depth, self.razor_max_depth, self.probcut_min_depth) = (0, 0, NEVER);
            (self.futility_max_depth, self.see_max_depth) = (0, 0);
        }
        if steps >= 3 {
            self.nmp_min_depth = NEVER;
        }
        self
    }
}

params! {
    aspiration_min_depth = 4,
    aspiration_window = 12,

    hunt_deficit = 300,
    hunt_share_16ths = 4,

    iir_min_depth = 4,

    rfp_max_depth = 9,
    rfp_margin = 26,
    rfp_square = 3,
    rfp_improving = 28,
    rfp_threat = 70,
    rfp_doubt_16ths = 10,

    razor_max_depth = 4,
    razor_margin = 220,

    nmp_min_depth = 2,
    nmp_margin = 40,
    nmp_margin_per_depth = 10,
    nmp_reduction = 4500,
    nmp_reduction_per_depth = 358,
    nmp_reduction_per_margin = 5,
    nmp_verify_min_depth = 12,

    probcut_min_depth = 5,
    probcut_margin = 150,
    probcut_reduction = 4,

    lmp_max_depth = 12,
    lmp_base = 6,
    lmp_tt_pv = 12,
    lmp_square_16ths = 16,

    unlikely_max_depth = 12,
    unlikely_margin = 5800,

    futility_max_depth = 8,
    futility_base = 30,
    futility_margin = 62,

    see_max_depth = 10,
    see_quiet_margin = 28,
    see_capture_margin = 265,
    see_check_margin = 640,

    singular_min_depth = 6,
    singular_margin_16ths = 16,
    singular_double_margin = 14,
    singular_shallow_margin = 25,

    lmr_min_depth = 2,
    lmr_base = 600,
    lmr_log_product = 370,
    lmr_cut_node = 1600,
    lmr_not_improving = 700,
    lmr_tt_pv = 1000,
    lmr_check = 1000,
    lmr_tt_capture = 700,
    lmr_many_cutoffs = 900,
    lmr_no_tt_move = 700,
    lmr_less_per_move = 40,
    lmr_history_1024ths = 110,
    research_deeper_margin = 45,

    quiescence_max_captures = 2,
    delta_margin = 150,
    quiescence_see_margin = 90,

    policy_min_depth = 1,
    policy_weight = 14,
    policy_neutral = 900,
    policy_least = 2100,

    history_bonus_per_depth = 490,
    history_bonus_offset = 120,
    history_bonus_max = 2800,
    history_malus_16ths = 7,
    research_bonus_16ths = 10,
    fail_low_bonus_16ths = 8,
    swing_bonus_per_centipawn = 16,
    swing_bonus_max = 1200,
    main_history_16ths = 20,
    main_history_kept_16ths = 10,
    capture_history_16ths = 18,
    continuation_history_16ths = 17,
    correction_1024ths = 6,
    move_correction_1024ths = 6,
    pair_correction_1024ths = 6,

    fade_from_ply = 20,
    fade_1024ths_per_ply = 4,

    time_horizon = 40,
    time_hard_multiple = 5,
    time_stability_100ths = 10,
}
