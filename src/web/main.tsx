import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/layout.css';
import { createRoot } from 'react-dom/client';
import { takeTokenFromAddress } from './api/session.ts';
import { App } from './app.tsx';
import { keepScrollPositions } from './ui/scrolling.ts';

takeTokenFromAddress();
keepScrollPositions();
// A sign-in link pasted into an open page changes only the fragment, which loads nothing.
addEventListener('hashchange', takeTokenFromAddress);

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
