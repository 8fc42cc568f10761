from engine.crew import Crew as Crew
