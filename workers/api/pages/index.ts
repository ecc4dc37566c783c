import { assets } from "./assets.ts";
import { pages } from "./frame.tsx";
import { signIn } from "./sign-in.tsx";
// Each of these adds its pages.
import "./documents.tsx";
import "./expenses.tsx";
import "./home.tsx";
import "./month.tsx";
import "./review.tsx";

pages.route("/", assets);
pages.route("/", signIn);

export { pages };
