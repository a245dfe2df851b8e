export { default as SCRIPT } from "./built/script.txt";
export { default as STYLE } from "./built/style.txt";

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#14717a"/>
<path d="M6 20q5-6 10 0t10 0M9 11h14" fill="none" stroke="#fff" stroke-width="2.6" stroke-linecap="round"/></svg>`;

/** It holds no stored text: the script fetches that, and sets it as text. */
export function page(token: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tidemark</title>
<link rel="icon" href="/icon.svg?token=${token}">
<link rel="stylesheet" href="/style.css?token=${token}">
<script type="module" src="/main.js?token=${token}"></script>
</head>
<body><noscript>The dashboard needs JavaScript.</noscript></body>
</html>
`;
}

/** It stands alone, since the style sheet needs the token too. `reason` is one of our own sentences. */
export function refusalPage(reason: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>tidemark</title>
<h1>This address does not open the dashboard</h1>
<p>${reason}</p>
</html>
`;
}
