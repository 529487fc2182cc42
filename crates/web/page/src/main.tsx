import { render } from "preact";
import { App } from "./App.tsx";
import { startEngine } from "./opening.ts";
import "./styles/base.css";
import "./styles/widgets.css";
import "./styles/screens.css";
import "./styles/editor.css";

render(<App />, document.getElementById("app") as HTMLElement);
startEngine();
