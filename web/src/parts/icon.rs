//! Line icons on a 24 by 24 grid. They are decorative: each appears next to text with the same
//! meaning.

use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Icon(&'static str);

impl Icon {
    pub const CHECK: Self = Self("M4 13l5 5L20 6");
    pub const CROSS: Self = Self("M6 6l12 12M18 6L6 18");
    pub const ALERT: Self = Self("M12 3L2 21h20zM12 10v4M12 17.5v.1");
    pub const LOCK: Self = Self("M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4");
    pub const UNLOCK: Self = Self("M5 11h14v10H5zM8 11V7a4 4 0 0 1 7.7-1.5");
    pub const KEY: Self = Self("M11 13l10-10M17 7l3 3M8 11a5 5 0 1 0 0 10a5 5 0 0 0 0-10");
    pub const TEXT: Self = Self("M4 6h16M4 12h16M4 18h10");
    pub const BOLT: Self = Self("M13 2L4 14h7l-1 8l10-12h-7z");
    pub const SEARCH: Self = Self("M21 21l-5-5M10.5 3a7.5 7.5 0 1 0 0 15a7.5 7.5 0 0 0 0-15");
    pub const DOWNLOAD: Self = Self("M12 3v12M7 10l5 5l5-5M4 21h16");

    pub fn view(self) -> impl IntoView {
        view! {
            <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
                <path d=self.0></path>
            </svg>
        }
    }
}
