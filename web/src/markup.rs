//! Views that only the server renders.

/// A view that is already HTML.
///
/// All such views have this one type, so the branches of a `match` agree. Leptos's own erased
/// view would also compile each one's DOM and streaming code into the worker.
pub(crate) type Markup = leptos::tachys::html::InertElement;

/// Takes what `view!` takes, and renders it at once.
macro_rules! markup {
    ($($view:tt)*) => {
        $crate::markup::Markup::new(leptos::prelude::RenderHtml::to_html(leptos::view! { $($view)* }))
    };
}

/// One piece for each of `items`.
pub(crate) fn each<T>(
    items: impl IntoIterator<Item = T>,
    piece: impl FnMut(T) -> Markup,
) -> Vec<Markup> {
    items.into_iter().map(piece).collect()
}
