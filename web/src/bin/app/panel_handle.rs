//! What JavaScript holds of a mounted panel. Exported from the library, it would put the components into the worker too.

use replicast_web::panel::{Panel, PanelProps};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, AttrValue, Renderer};

#[wasm_bindgen]
pub struct PanelHandle {
    root: Element,
    base_url: AttrValue,
    app: Option<AppHandle<Panel>>,
}

#[wasm_bindgen]
impl PanelHandle {
    /// `base_url` is the absolute address that the worker is found beside.
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, base_url: String) -> Self {
        Self { root, base_url: base_url.into(), app: None }
    }

    /// `hosting` is JSON. `frames` is the worker's message of that name, or `undefined`.
    pub fn show(&mut self, hosting: &str, frames: JsValue) -> Result<(), JsError> {
        let (hosting, frames) = (replicast_core::json::read(hosting)?, Some(frames).filter(JsValue::is_object));
        let props = PanelProps { base_url: self.base_url.clone(), hosting, frames };
        match &mut self.app {
            Some(app) => app.update(props),
            None => self.app = Some(Renderer::with_root_and_props(self.root.clone(), props).render()),
        }
        Ok(())
    }

    /// Removes the panel and stops its worker.
    pub fn destroy(self) {
        if let Some(app) = self.app {
            app.destroy();
        }
    }
}
