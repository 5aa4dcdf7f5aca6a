#!/usr/bin/env node
import { runApp } from '@jules-kit/terminal';
import { app } from './app.js';

void runApp(app);
