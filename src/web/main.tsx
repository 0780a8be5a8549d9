import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/layout.css';
import { createRoot } from 'react-dom/client';
import { currentToken, loadSession, takeSignInFromAddress } from './api/session.ts';
import { App } from './app.tsx';
import { keepScrollPositions } from './ui/scrolling.ts';

takeSignInFromAddress();
keepScrollPositions();
// A sign-in link pasted into an open page changes only the fragment, which loads nothing.
addEventListener('hashchange', takeSignInFromAddress);

const loading = loadSession();
// Otherwise someone who is signed in would see the sign-in page first.
const isKnown = currentToken() === null ? loading : Promise.resolve();
const root = document.getElementById('root');
if (root) void isKnown.then(() => createRoot(root).render(<App />));
